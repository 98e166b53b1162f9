// Maps a profile to the sections of the stored format, and back.
//
// What a release has written, every later one must read: never rename a column
// or change its meaning. A column added later has to be optional on reading.

#include "formats/Stored.h"
#include "formats/Sections.h"
#include "model/Checked.h"
#include "support/Text.h"

#include <fmt/format.h>
#include <ostream>

namespace bough {
namespace {

using Integers = std::vector<std::int64_t>;

/// One element of a list or map that belongs to a run or a thread.
struct Entry {
  std::uint32_t row = 0;
  std::string key, value;
};

// The columns of each table: `column` is called with a name and a member.

void describe(Frame *, auto column) {
  column("kind", &Frame::kind);
  column("name", &Frame::name);
  column("file", &Frame::file);
  column("line", &Frame::line);
  column("module", &Frame::module);
  column("system", &Frame::system);
  column("local", &Frame::local);
  column("owner", &Frame::owner);
  column("nest", &Frame::nest);
}

void describe(Metric *, auto column) {
  column("name", &Metric::name);
  column("unit", &Metric::unit);
}

void describe(MetricDescription *, auto column) {
  column("accuracy", &MetricDescription::accuracy);
  column("subject", &MetricDescription::subject);
  column("accumulation", &MetricDescription::accumulation);
  column("notation", &MetricDescription::notation);
  column("checked", &MetricDescription::checked);
  column("sample_count", &MetricDescription::sampleCount);
}

void describe(Thread *, auto column) {
  column("run", &Thread::run);
  column("start", &Thread::startNanos);
  column("pid", &Thread::pid);
  column("tid", &Thread::tid);
  column("name", &Thread::name);
  column("end", &Thread::endNanos);
  column("cpu", &Thread::cpuNanos);
  column("summed", &Thread::summedThreads);
}

void describe(Location *, auto column) {
  column("file", &Location::file);
  column("line", &Location::line);
  column("symbol", &Location::symbol);
  column("module", &Location::module);
  column("address", &Location::address);
}

void describe(CrossCall *, auto column) {
  column("caller", &CrossCall::caller);
  column("callee", &CrossCall::callee);
  column("metric", &CrossCall::metric);
  column("value", &CrossCall::value);
}

void describe(LocatedValue *, auto column) {
  column("context", &LocatedValue::context);
  column("location", &LocatedValue::location);
  column("metric", &LocatedValue::metric);
  column("value", &LocatedValue::value);
}

void describe(Attachment *, auto column) {
  column("context", &Attachment::context);
  column("caller", &Attachment::caller);
  column("name", &Attachment::name);
  column("bytes", &Attachment::bytes);
  column("weight", &Attachment::weight);
}

void describe(Run *, auto column) {
  column("start", &Run::startNanos);
  column("wall", &Run::wallNanos);
  column("host", &Run::host);
  column("commit", &Run::commit);
  column("ending", &Run::ending);
  column("status", &Run::status);
}

void describe(Module *, auto column) {
  column("path", &Module::path);
  column("build_id", &Module::buildId);
  column("instrumented", &Module::instrumented);
}

void describe(Entry *, auto column) {
  column("row", &Entry::row);
  column("key", &Entry::key);
  column("value", &Entry::value);
}

/// A field as its column holds it. An id that names no row is -1.
template <typename Field>
auto encode(const Field &field) {
  if constexpr (std::is_same_v<Field, std::string>)
    return field;
  else if constexpr (std::is_class_v<Field>)
    return field ? std::int64_t{field.index} : -1;
  else
    return static_cast<std::int64_t>(field);
}

template <typename Field>
Field decode(std::int64_t stored) {
  auto field = Field(stored);
  if (encode(field) != stored)
    throwCorrupt("a number is out of range");
  return field;
}

template <typename Field>
Field decode(std::string &stored) {
  return std::move(stored);
}

template <typename Rows>
void putTable(SectionWriter &out, const std::string &table, const Rows &rows) {
  using Row = Rows::value_type;
  describe(static_cast<Row *>(nullptr),
           [&]<typename Field>(const char *name, Field Row::*member) {
             std::vector<decltype(encode(Field()))> column;
             column.reserve(rows.size());
             for (const Row &row : rows)
               column.push_back(encode(row.*member));
             out.put(table + '.' + name, column);
           });
}

template <typename Row>
void takeTable(SectionReader &in, const std::string &table,
               std::vector<Row> &rows) {
  bool first = true;
  describe(static_cast<Row *>(nullptr),
           [&]<typename Field>(const char *name, Field Row::*member) {
             std::vector<decltype(encode(Field()))> column;
             in.take(table + '.' + name, column);
             if (std::exchange(first, false))
               rows.resize(column.size());
             if (rows.size() != column.size())
               throwCorrupt("columns differ in length");
             for (std::size_t row = 0; row < rows.size(); ++row)
               rows[row].*member = decode<Field>(column[row]);
           });
}

/// Stores the list or map that each of `rows` has, as a table of entries.
template <typename Row, typename Collection>
void putEntries(SectionWriter &out, const std::string &table,
                const std::vector<Row> &rows, Collection Row::*member) {
  std::vector<Entry> entries;
  for (std::uint32_t row = 0; row < rows.size(); ++row)
    for (const auto &element : rows[row].*member)
      if constexpr (std::is_same_v<Collection, Properties>)
        entries.push_back({row, element.first, element.second});
      else
        entries.push_back({row, "", element});
  putTable(out, table, entries);
}

template <typename Row, typename Collection>
void takeEntries(SectionReader &in, const std::string &table,
                 std::vector<Row> &rows, Collection Row::*member) {
  std::vector<Entry> entries;
  takeTable(in, table, entries);
  for (auto &[row, key, value] : entries) {
    if (row >= rows.size())
      throwCorrupt("an entry belongs to no row");
    if constexpr (std::is_same_v<Collection, Properties>)
      (rows[row].*member)[key] = std::move(value);
    else
      (rows[row].*member).push_back(std::move(value));
  }
}

std::string valuesSection(const Metric &metric) {
  return "values." + metric.name;
}

/// The shape of a tree in pre-order is, for each context, how many levels lie
/// between the context before it and its parent. Only the children of Root
/// have their thread stored.
void putTree(SectionWriter &out, const Profile &profile) {
  Integers climbs, frames, threads;
  climbs.reserve(profile.size());
  frames.reserve(profile.size());
  Column<ContextId, std::uint32_t> depth(profile.size());
  for (ContextId context : profile.contexts()) {
    depth[context] = depth[profile.parent(context)] + 1;
    climbs.push_back(depth[ContextId(context.index - 1)] + 1 - depth[context]);
    frames.push_back(profile.frameId(context).index);
    if (profile.parent(context) == Root)
      threads.push_back(encode(profile.thread(context)));
  }
  out.put("contexts.climb", climbs);
  out.put("contexts.frame", frames);
  out.put("contexts.thread", threads);
  out.put("contexts.graph_only", Integers{!profile.hasContexts()});
  for (MetricId metric : profile.metrics().ids())
    out.put(valuesSection(profile.metrics()[metric]), profile.self(metric));
}

void takeTree(SectionReader &in, detail::Tables &tables) {
  Integers column;
  in.take("contexts.climb", column);
  tables.parent.reserve(column.size() + 1);
  tables.parent.emplace_back();
  std::vector path{Root};
  std::size_t depth = 0;
  for (std::uint64_t levels : column) {
    if (levels > depth)
      throwCorrupt("a context lies above the root");
    depth += 1 - levels;
    if (depth == path.size())
      path.emplace_back();
    path[depth] = tables.parent.append(path[depth - 1]);
  }

  in.take("contexts.frame", column);
  tables.frame.reserve(column.size() + 1);
  tables.frame.emplace_back();
  for (std::int64_t frame : column)
    tables.frame.push_back(decode<FrameId>(frame));

  in.take("contexts.thread", column);
  if (!tables.threads.empty()) {
    std::size_t next = 0;
    ThreadId thread;
    for (ContextId parent : tables.parent) {
      if (parent == Root && next == column.size())
        throwCorrupt("a context has no thread");
      if (parent == Root)
        thread = decode<ThreadId>(column[next++]);
      tables.thread.push_back(thread);
    }
  }

  in.take("contexts.graph_only", column);
  tables.hasContexts = column == Integers{0};
  for (const Metric &metric : tables.metrics)
    in.take(valuesSection(metric), tables.self.emplace_back());
}

void putMetadata(SectionWriter &out, const Metadata &metadata) {
  putTable(out, "runs", metadata.runs);
  putEntries(out, "run_command", metadata.runs, &Run::command);
  putEntries(out, "run_parameters", metadata.runs, &Run::parameters);
  putEntries(out, "run_properties", metadata.runs, &Run::properties);
  putTable(out, "modules", metadata.modules);
  out.put("profile.warnings",
          std::vector(metadata.warnings.begin(), metadata.warnings.end()));
  out.put("profile.preferred_metric", {&metadata.preferredMetric, 1});
}

Metadata takeMetadata(SectionReader &in) {
  Metadata metadata;
  takeTable(in, "runs", metadata.runs);
  for (const Run &run : metadata.runs)
    if (run.ending > Ending::Running)
      throwCorrupt("a run has no known ending");
  takeEntries(in, "run_command", metadata.runs, &Run::command);
  takeEntries(in, "run_parameters", metadata.runs, &Run::parameters);
  takeEntries(in, "run_properties", metadata.runs, &Run::properties);
  std::vector<Module> modules;
  takeTable(in, "modules", modules);
  metadata.modules.insert(modules.begin(), modules.end());
  std::vector<std::string> texts;
  in.take("profile.warnings", texts);
  metadata.warnings.insert(texts.begin(), texts.end());
  in.take("profile.preferred_metric", texts);
  if (!texts.empty())
    metadata.preferredMetric = texts.front();
  return metadata;
}

} // namespace

bool isStored(std::string_view head) {
  // A file cut within its magic deserves to be called truncated.
  return head.size() >= 2 &&
         StoredMagic.starts_with(head.substr(0, StoredMagic.size()));
}

void writeStored(const Profile &profile, const WriteOptions &,
                 std::ostream &stream) {
  writeStoredAtLevel(profile, /*compression=*/0, stream);
}

void writeStoredAtLevel(const Profile &profile, int compression,
                        std::ostream &stream) {
  SectionWriter out;
  putMetadata(out, profile.metadata());
  putTable(out, "frames", profile.frames());
  putTable(out, "metrics", profile.metrics());
  std::vector<MetricDescription> descriptions;
  for (MetricId metric : profile.metrics().ids())
    descriptions.push_back(profile.description(metric));
  putTable(out, "descriptions", descriptions);
  putTable(out, "threads", profile.threads());
  putEntries(out, "thread_properties", profile.threads(), &Thread::properties);
  putTable(out, "locations", profile.locations());
  putTable(out, "cross_calls", profile.crossCalls());
  putTable(out, "located_values", profile.locatedValues());
  putTable(out, "attachments", profile.attachments());
  putTree(out, profile);
  stream << seal(out.payload(), compression);
}

Profile readStored(Source &source) {
  std::string payload = unseal(source.readAll());
  SectionReader in(payload);
  Metadata metadata = takeMetadata(in);
  detail::Tables tables;
  takeTable(in, "frames", tables.frames);
  takeTable(in, "metrics", tables.metrics);
  if (in.has("descriptions.accuracy"))
    takeTable(in, "descriptions", tables.descriptions);
  takeTable(in, "threads", tables.threads);
  takeEntries(in, "thread_properties", tables.threads, &Thread::properties);
  takeTable(in, "locations", tables.locations);
  takeTable(in, "cross_calls", tables.crossCalls);
  takeTable(in, "located_values", tables.locatedValues);
  takeTable(in, "attachments", tables.attachments);
  takeTree(in, tables);
  if (auto unknown = in.remaining(); !unknown.empty())
    metadata.warnings.insert(
        fmt::format("{}: left out what only a newer Bough can read: {}",
                    source.name(), join(unknown, ", ")));
  return {std::move(tables), std::move(metadata)};
}

} // namespace bough
