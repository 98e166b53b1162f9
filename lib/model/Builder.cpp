#include "bough/Builder.h"

#include "model/Canonical.h"
#include "model/Checked.h"
#include "model/Decimals.h"
#include "model/Descriptions.h"
#include "model/Placeholders.h"
#include "support/Hash.h"
#include "support/TextIndex.h"

#include <algorithm>
#include <cassert>
#include <fmt/format.h>
#include <optional>
#include <tsl/robin_map.h>

namespace bough {
namespace {

/// Context ids stay below this, which leaves the upper half to stand for the
/// tops of the threads in the index of children.
constexpr std::uint32_t MaxContexts = 1U << 31;

/// Most contexts have few children, made at about the same time. Searching a
/// list of those stays in the cache, which a probe of a large table never does.
/// So a context's first few children are listed, and only the others hashed.
struct ChildList {
  static constexpr unsigned Longest = 4;
  ContextId firstChild, nextSibling;
};

/// Orders the descriptions of one frame so that the fullest is the least. Ties
/// are broken by content, so that the order of arrival plays no part.
auto descriptionRank(const Frame &frame) {
  return std::tuple(frame.file.empty(), frame.line == 0, frame.module.empty(),
                    std::string_view(frame.file), frame.line,
                    std::string_view(frame.module), frame.system, !frame.local);
}

void checkName(std::string_view name) {
  if (name.size() > limits::NameBytes)
    throw Error(fmt::format("a name of {} bytes is longer than the limit of {}",
                            name.size(), limits::NameBytes));
}

bool isSamples(const Metric &metric) {
  return metric == metrics::Samples || metric == DecimalSamples;
}

[[noreturn]] void throwNoRoomForFractions() {
  throw Error("one input's samples have fractions, which leaves no room for "
              "another's whole counts of over 9 billion in all; round the "
              "fractions, or scale the inputs' counts to the same unit");
}

void addAsBillionths(Value &sum, Value count) {
  if (__builtin_add_overflow(sum, inBillionths(count), &sum))
    throwNoRoomForFractions();
}

} // namespace

Value inBillionths(Value count) {
  if (__builtin_mul_overflow(count, Billion, &count))
    throwNoRoomForFractions();
  return count;
}

struct Builder::State {
  detail::Tables tables;
  Metadata metadata;
  Column<MetricId, std::optional<MetricDescription>> descriptions;

  /// Frames by the hash of their identity; a collision moves on to the next
  /// key. This way the index holds no second copy of the names.
  tsl::robin_map<std::size_t, FrameId> frames;
  /// A short cut to the same, for functions that have only a name.
  TextIndex<FrameId> functions;

  Column<ContextId, ChildList> lists{ChildList()};
  tsl::robin_map<Words<2>, ContextId, WordsHash> furtherChildren;
  std::map<std::tuple<std::uint32_t, Value, Value, Value, std::string>,
           ThreadId>
      threads;
  std::map<Location, LocationId> locations;
  tsl::robin_map<Words<3>, Value, WordsHash> crossCalls, locatedValues;
  /// The weight of each attachment. That of the keys is zero.
  std::map<Attachment, Value> attachments;

  /// The entry of the index for `frame`, which is none if it is new.
  FrameId &frameEntry(const Frame &frame) {
    auto identity = identityOf(frame);
    for (std::size_t key = hashTuple(identity);; ++key) {
      FrameId &entry = frames[key];
      if (!entry || identityOf(tables.frames[entry]) == identity)
        return entry;
    }
  }

  /// Returns the entry of the index for a child, which is none if the child is
  /// new.
  ContextId &childEntry(ContextId parent, FrameId frame, ThreadId thread) {
    if (parent == Root)
      return furtherChildren[{thread ? MaxContexts + thread.index : 0,
                              frame.index}];
    ContextId *entry = &lists[parent].firstChild;
    for (unsigned seen = 0; seen < ChildList::Longest; ++seen) {
      if (!*entry || tables.frame[*entry] == frame)
        return *entry;
      entry = &lists[*entry].nextSibling;
    }
    return furtherChildren[{parent.index, frame.index}];
  }

  /// If there are both whole and decimal samples, leaves only the latter.
  void uniteSamples() {
    auto &metrics = tables.metrics;
    auto find = [&](const Metric &metric) -> std::uint32_t {
      return std::ranges::find(metrics, metric) - metrics.begin();
    };
    std::uint32_t whole = find(metrics::Samples),
                  decimal = find(DecimalSamples);
    if (whole == metrics.size() || decimal == metrics.size())
      return;
    Value total = 0;
    for (ContextId context : tables.parent.ids()) {
      Value &sum = tables.self[MetricId(decimal)][context];
      addAsBillionths(sum, tables.self[MetricId(whole)][context]);
      if (__builtin_add_overflow(total, sum, &total))
        throwNoRoomForFractions();
    }
    for (auto *rows : {&crossCalls, &locatedValues})
      for (auto [key, value] : std::exchange(*rows, {})) {
        bool isWhole = key[2] == whole;
        std::uint32_t metric = isWhole ? decimal : key[2];
        Value &sum = (*rows)[{key[0], key[1], metric - (metric > whole)}];
        if (isWhole)
          addAsBillionths(sum, value);
        else
          addChecked(sum, value, DecimalSamples.name);
      }
    metrics.erase(metrics.begin() + whole);
    tables.self.erase(tables.self.begin() + whole);
    descriptions.erase(descriptions.begin() + whole);
  }
};

Builder::Builder() : Self(std::make_unique<State>()) {
  Self->tables.parent.emplace_back();
  Self->tables.frame.emplace_back();
  Self->tables.thread.emplace_back();
}

Builder::Builder(Builder &&) noexcept = default;
Builder &Builder::operator=(Builder &&) noexcept = default;
Builder::~Builder() = default;

MetricId Builder::metric(const Metric &metric) {
  auto &metrics = Self->tables.metrics;
  for (MetricId id : metrics.ids()) {
    if (metrics[id] == metric)
      return id;
    if (metrics[id].name == metric.name &&
        !(isSamples(metrics[id]) && isSamples(metric)))
      throw Error(fmt::format("the metric {} comes in two units, {} and {}",
                              metric.name, metrics[id].unit, metric.unit));
  }
  Self->tables.self.emplace_back();
  Self->descriptions.emplace_back();
  return metrics.append(metric);
}

void Builder::describe(MetricId metric, const MetricDescription &description) {
  MetricDescription given =
      withNotation(description, Self->tables.metrics[metric]);
  std::optional<MetricDescription> &known = Self->descriptions[metric];
  known = known ? weakerOf(*known, given) : given;
}

FrameId Builder::frame(const Frame &frame) {
  checkName(frame.name);
  auto &frames = Self->tables.frames;
  assert(!frame.owner || frame.owner.index < frames.size());
  FrameId &entry = Self->frameEntry(frame);
  if (!entry)
    entry = frames.append(frame);
  else if (descriptionRank(frame) < descriptionRank(frames[entry]))
    frames[entry] = frame;
  return entry;
}

FrameId Builder::function(std::string_view name) {
  auto add = [&] { return frame({.name = std::string(name)}); };
  return Self->functions.findOrAdd(name, add).value;
}

FrameId Builder::placeholder(std::string_view name) {
  return frame({.kind = FrameKind::Placeholder, .name = std::string(name)});
}

ThreadId Builder::thread(const Thread &thread) {
  ThreadId &id = Self->threads[{thread.run, thread.startNanos, thread.pid,
                                thread.tid, thread.name}];
  if (!id)
    return id = Self->tables.threads.append(thread);
  Thread &known = Self->tables.threads[id];
  known.endNanos = std::max(known.endNanos, thread.endNanos);
  addChecked(known.cpuNanos, thread.cpuNanos, "a thread's CPU time");
  addChecked(known.summedThreads, thread.summedThreads, "threads");
  for (const auto &[key, value] : thread.properties)
    known.properties[key] = std::max(known.properties[key], value);
  return id;
}

ContextId Builder::child(ContextId parent, FrameId frame, ThreadId thread) {
  detail::Tables &tables = Self->tables;
  assert(parent.index < tables.parent.size() &&
         frame.index < tables.frames.size());
  ContextId &entry = Self->childEntry(parent, frame, thread);
  if (entry)
    return entry;
  if (tables.parent.size() == MaxContexts)
    throw Error(fmt::format("there are more than {} contexts", MaxContexts));
  entry = tables.parent.append(parent);
  tables.frame.push_back(frame);
  tables.thread.append(parent == Root ? thread : tables.thread[parent]);
  return Self->lists.append({});
}

ContextId Builder::stack(std::span<const FrameId> frames, ThreadId thread) {
  ContextId context = Root;
  for (FrameId frame : frames)
    context = child(context, frame, thread);
  return context;
}

void Builder::add(ContextId context, MetricId metric, Value value) {
  if (value == 0)
    return;
  if (context == Root)
    context = child(Root, placeholder(placeholders::Unattributed));
  auto &column = Self->tables.self[metric];
  if (context.index >= column.size())
    column.resize(Self->tables.parent.capacity());
  addChecked(column[context], value, Self->tables.metrics[metric].name);
}

void Builder::locate(ContextId context, const Location &location,
                     MetricId metric, Value value) {
  if (value == 0 || context == Root)
    return;
  LocationId &id = Self->locations[location];
  if (!id)
    id = Self->tables.locations.append(location);
  addChecked(Self->locatedValues[{context.index, id.index, metric.index}],
             value, Self->tables.metrics[metric].name);
}

void Builder::addCrossCall(ContextId caller, ContextId callee, MetricId metric,
                           Value value) {
  // A call from the parent is no cross call, as the tree already shows it.
  if (Self->tables.hasContexts && parent(callee) == caller)
    return;
  addChecked(Self->crossCalls[{caller.index, callee.index, metric.index}],
             value, Self->tables.metrics[metric].name);
}

void Builder::attach(const Attachment &attachment) {
  Attachment key = attachment;
  key.weight = 0;
  addChecked(Self->attachments[std::move(key)], attachment.weight,
             attachment.name);
}

void Builder::setGraphOnly() { Self->tables.hasContexts = false; }

Metadata &Builder::metadata() { return Self->metadata; }

ContextId Builder::parent(ContextId context) const {
  return Self->tables.parent[context];
}

FrameId Builder::frameId(ContextId context) const {
  return Self->tables.frame[context];
}

const Column<FrameId, Frame> &Builder::frames() const {
  return Self->tables.frames;
}

Profile Builder::finish() && {
  for (auto &column : Self->tables.self)
    column.resize(Self->tables.parent.size());
  Self->uniteSamples();
  detail::Tables tables = std::move(Self->tables);
  Metadata metadata = std::move(Self->metadata);
  for (const auto &[key, value] : Self->crossCalls)
    if (value != 0)
      tables.crossCalls.push_back(
          {ContextId(key[0]), ContextId(key[1]), MetricId(key[2]), value});
  for (const auto &[key, value] : Self->locatedValues)
    if (value != 0)
      tables.locatedValues.push_back(
          {ContextId(key[0]), LocationId(key[1]), MetricId(key[2]), value});
  for (const auto &[key, weight] : Self->attachments)
    if (weight != 0)
      tables.attachments.emplace_back(key).weight = weight;
  for (MetricId metric : tables.metrics.ids())
    tables.descriptions.push_back(Self->descriptions[metric].value_or(
        usualDescription(tables.metrics[metric], tables.metrics)));
  Self.reset();

  if (tables.threads.empty())
    tables.thread = {};
  canonicalize(tables, metadata);
  return {std::move(tables), std::move(metadata)};
}

} // namespace bough
