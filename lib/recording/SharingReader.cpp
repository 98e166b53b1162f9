#include "recording/SharingReader.h"

#include "abi/Sharing.h"
#include "model/Placeholders.h"
#include "sidedata/Flows.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fmt/format.h>
#include <numeric>
#include <optional>

namespace bough::recording {
namespace {

using namespace abi::sharing;

[[noreturn]] void corrupt() {
  throw Error("the recording is corrupt: its sharing data is malformed");
}

/// Takes a `T` off the front of `bytes`.
template <typename T>
T take(std::string_view &bytes) {
  if (bytes.size() < sizeof(T))
    corrupt();
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

uint32_t lookUp(const std::map<uint32_t, uint32_t> &map, uint32_t key) {
  const auto found = map.find(key);
  if (found == map.end())
    corrupt();
  return found->second;
}

struct Line {
  sharing::SourceLine source;
  Arithmetic arithmetic = Arithmetic::None;
};

struct Row {
  Traffic traffic;
  uint32_t thread; ///< An index into the image.
  sharing::Flow flow;
};

/// The sharing records of one image, with its threads in order of creation.
struct Records {
  explicit Records(const Image &image) : image(image) {
    numberThreads();

    std::vector<std::string_view> trafficRecords;
    for (std::string_view rest =
             image.bytes.substr(sizeof image.process.header);
         !rest.empty();) {
      std::string_view record = rest;
      const auto [kind, bytes] = take<abi::Record>(record);
      record = rest.substr(0, bytes);
      rest.remove_prefix(bytes);
      if (kind == abi::ThreadRecord::Kind) {
        threads.emplace(record.data() - image.bytes.data(), threads.size());
      } else if (kind == SourceLineRecord::Kind) {
        const auto line = take<SourceLineRecord>(record);
        lines[line.id] = {
            {std::string(record.substr(0, record.find('\0'))), line.line},
            line.arithmetic};
      } else if (kind == SignatureRecord::Kind) {
        signature = take<SignatureRecord>(record);
      } else if (kind == TrafficRecord::Kind) {
        trafficRecords.push_back(record);
      }
    }
    for (const std::string_view record : trafficRecords)
      addRows(record);
    markSerialRows();
    markControlRows();
  }

  /// The kernel hands out thread IDs in ascending order, and then starts again
  /// from below. The order in which threads first run is left to chance.
  void numberThreads() {
    std::vector<uint32_t> order(image.threads.size());
    std::iota(order.begin(), order.end(), 0);
    // A forked child keeps the records of its parent's threads, emptied.
    std::erase_if(order,
                  [&](uint32_t at) { return !image.threads[at].threads; });
    const auto age = [&](uint32_t at) {
      return image.threads[at].tid - image.process.header.pid;
    };
    std::ranges::stable_sort(order, {}, age);
    // A main thread that ran no instrumented code still comes first.
    threadCount = !order.empty() && age(order.front()) != 0;
    for (const uint32_t thread : order)
      numbers[thread] = threadCount++;
  }

  void addRows(std::string_view record) {
    const uint32_t offset = take<TrafficRecord>(record).thread;
    while (record.size() >= sizeof(Traffic)) {
      const auto traffic = take<Traffic>(record);
      // The other thread of a running process may be newer than this copy.
      if (!traffic.otherThread || traffic.otherThread >= image.bytes.size())
        continue;
      const uint32_t thread = lookUp(threads, offset);
      rows.push_back({traffic,
                      thread,
                      {lookUp(numbers, lookUp(threads, traffic.otherThread)),
                       lookUp(numbers, thread)}});
    }
  }

  /// If the slot's block is newer than this copy of the recording, the position
  /// is outside all calls.
  Position positionOf(uint32_t slot) const {
    return image.positionOf(slot).value_or(Position());
  }

  void markSerialRows() {
    std::set<sharing::SourceLine> othersWrite, othersRead;
    for (const auto &[traffic, thread, flow] : rows) {
      if (flow.writer != 0)
        othersWrite.insert(lines[traffic.otherLine].source);
      if (flow.reader != 0)
        othersRead.insert(lines[traffic.line].source);
    }
    for (auto &[traffic, thread, flow] : rows)
      if (!othersWrite.contains(lines[traffic.otherLine].source) ||
          !othersRead.contains(lines[traffic.line].source))
        flow.traits |= sharing::Serial;
  }

  /// How often the loop or function that a slot is in was entered.
  double entriesOf(uint32_t slot) const {
    const Position position = positionOf(slot);
    if (position.block == None)
      return 0;
    const ImageBlock &block = image.blocks[position.block];
    double entries = 0;
    for (const abi::Term &term : image.functions[block.function].terms)
      if (term.node == position.node && term.count == abi::Count::Calls)
        entries += double(term.weight) * image.counter(block, term.counter);
    return entries;
  }

  /// Marks the rows to which `place` gives a key that `least` writers share.
  template <typename Place>
  void markWithWriters(size_t least, Place place) {
    std::map<std::pair<uint64_t, uint64_t>, std::set<unsigned>> writers;
    for (const auto &[traffic, thread, flow] : rows)
      if (const auto key = place(traffic);
          key && traffic.bytes && !(flow.traits & sharing::Serial))
        writers[*key].insert(flow.writer);
    for (auto &[traffic, thread, flow] : rows)
      if (const auto key = place(traffic); key && writers[*key].size() >= least)
        flow.traits |= sharing::Control;
  }

  void markControlRows() {
    using Key = std::optional<std::pair<uint64_t, uint64_t>>;
    std::map<uint32_t, double> bytesAtSlot;
    for (const Row &row : rows)
      bytesAtSlot[row.traffic.slot] += row.traffic.bytes;
    const auto updates = [&](const Traffic &traffic) {
      return lines[traffic.line].source == lines[traffic.otherLine].source;
    };
    // Control data is a single variable, or an array that is updated as a whole
    // each time. The items of a pipeline may be updated in place too, but only
    // one by one.
    markWithWriters(2, [&](const Traffic &traffic) {
      const double extent = traffic.highest - traffic.lowest;
      const bool whole = extent == 0 || (updates(traffic) &&
                                         2 * bytesAtSlot[traffic.slot] >=
                                             extent * entriesOf(traffic.slot));
      return whole ? Key({traffic.lowest, traffic.highest}) : Key();
    });
    // It may also be a few counters that share a cache line.
    markWithWriters(3, [&](const Traffic &traffic) {
      const bool few = traffic.highest - traffic.lowest < CacheLineBytes;
      return few && updates(traffic) ? Key({traffic.lowest / CacheLineBytes, 0})
                                     : Key();
    });
  }

  const Image &image;
  SignatureRecord signature{};
  std::map<uint32_t, Line> lines;
  std::vector<Row> rows;
  std::map<uint32_t, uint32_t> threads; ///< From offset to index.
  std::map<uint32_t, uint32_t> numbers; ///< From index to place in that order.
  unsigned threadCount = 0;
};

/// Attaches each thread's CPU time. Side data needs a context, so it goes on
/// the thread's first.
void addCpuTimes(const Records &records, SourceTree &tree, Builder &builder) {
  const Image &image = records.image;
  std::map<uint32_t, unsigned> pending = records.numbers;
  for (uint32_t index = 0; index < image.blocks.size(); ++index) {
    const ImageBlock &block = image.blocks[index];
    const uint32_t node = image.functions[block.function].ownNode;
    const auto found = pending.find(block.thread);
    if (!node || found == pending.end())
      continue;
    if (const Value nanos = toValue(image.threads[block.thread].cpuNanos))
      side::attach(builder, tree.idOf(tree.at({index, node}, block.thread)),
                   side::ThreadCpu{{{.reader = found->second}}}, nanos);
    pending.erase(found);
  }
}

void addWork(const Records &records, SourceTree &tree, Builder &builder) {
  using abi::Count;
  // In the order of `sharing::Motif`.
  constexpr Count Motifs[sharing::MotifCount] = {
      Count::Integer,     Count::Floating,  Count::Stencil, Count::Products,
      Count::Butterflies, Count::Distances, Count::Forces,  Count::Nonlinear};
  const Image &image = records.image;
  for (uint32_t index = 0; index < image.blocks.size(); ++index) {
    const ImageBlock &block = image.blocks[index];
    const ImageFunction &function = image.functions[block.function];
    const auto number = records.numbers.find(block.thread);
    if (function.mode != abi::Mode::Sharing ||
        number == records.numbers.end() || number->second == 0)
      continue;
    std::map<std::pair<uint32_t, unsigned>, __int128> sums;
    for (const abi::Term &term : function.terms)
      if (const Count *motif = std::ranges::find(Motifs, term.count);
          motif != std::end(Motifs))
        sums[{term.node, motif - Motifs}] +=
            __int128{term.weight} * image.counter(block, term.counter);
    for (const auto &[place, sum] : sums)
      if (sum > 0)
        side::attach(builder, tree.idOf({index, place.first}, block.thread),
                     side::Work{place.second}, toValue(sum));
  }
}

void addRow(const Row &row, const Line &from, const Line &to, ContextId context,
            Builder &builder) {
  const auto attach = [&](auto data, Value weight) {
    side::attach(builder, context, std::move(data), weight);
  };
  sharing::Flow flow = row.flow;
  attach(
      side::FalseAccesses{{{flow.writer, flow.reader}, from.source, to.source}},
      toValue(row.traffic.falseAccesses));

  const Value bytes = toValue(row.traffic.bytes);
  if (!bytes)
    return;
  const MetricId metric = builder.metric(metrics::Communicated);
  builder.add(context, metric, bytes);
  if (to.source.line)
    builder.locate(context, {to.source.file, to.source.line}, metric, bytes);
  attach(side::LineBytes{{{}, from.source, to.source}}, bytes);

  const Value first = std::min(toValue(row.traffic.firstBytes), bytes);
  if (to.arithmetic == Arithmetic::Nonlinear)
    flow.traits |= sharing::Nonlinear;
  if (to.arithmetic == Arithmetic::Products)
    flow.traits |= sharing::Products;
  if (row.traffic.setup)
    flow.traits |= sharing::Setup;
  attach(side::FlowBytes{{flow}}, bytes - first);
  flow.traits |= sharing::First;
  attach(side::FlowBytes{{flow}}, first);
}

} // namespace

void SharingReader::add(const Image &image, SourceTree &tree,
                        Builder &builder) {
  if (std::ranges::none_of(image.functions, [](const ImageFunction &function) {
        return function.mode == abi::Mode::Sharing;
      }))
    return;
  Records records(image);
  builder.metric(metrics::Communicated);
  addCpuTimes(records, tree, builder);
  addWork(records, tree, builder);

  double imageBytes = 0;
  for (const Row &row : records.rows) {
    if (!row.traffic.bytes && !row.traffic.falseAccesses)
      continue;
    ContextId context =
        tree.idOf(tree.at(records.positionOf(row.traffic.slot), row.thread));
    if (context == Root)
      context = tree.childOf(tree.rootOf(row.thread),
                             builder.placeholder(placeholders::Unattributed));
    addRow(row, records.lines[row.traffic.otherLine],
           records.lines[row.traffic.line], context, builder);
    imageBytes += row.traffic.bytes;
  }

  const SignatureRecord &signature = records.signature;
  if (!std::isfinite(signature.variance) || signature.variance < 0)
    corrupt();
  threads = std::max<uint64_t>(threads, records.threadCount);
  threadsLeftOut += signature.threadsLeftOut;
  memoryBytes = std::max(memoryBytes, signature.memoryBytes);
  bytes += imageBytes;
  variance += signature.variance;
  // Views that found no room are taken to have been like the others.
  missingBytes += imageBytes * signature.viewsLeftOut /
                  std::max<uint64_t>(signature.views, 1);
  overflowed |= signature.sampling || signature.viewsLeftOut;
  trafficLost |= signature.trafficLost != 0;
}

void SharingReader::describe(Run &run, std::set<std::string> &warnings) const {
  namespace property = sharing::property;
  if (!threads)
    return;
  run.properties[property::Threads] = std::to_string(threads);
  if (threadsLeftOut) {
    run.properties[property::LeftOut] = std::to_string(threadsLeftOut);
    warnings.insert(fmt::format(
        "sharing leaves out {} threads: it follows the first {} at most, as "
        "far as BOUGH_SHARING_MEMORY has room for them",
        threadsLeftOut, MaxThreads));
  }
  const double error = 2 * std::sqrt(variance) + missingBytes;
  if (overflowed || trafficLost)
    run.properties[property::Error] = fmt::format("{:.0f}", error);
  if (overflowed)
    warnings.insert(fmt::format(
        "the footprint did not fit the signature memory of {} MiB "
        "(BOUGH_SHARING_MEMORY sets it): sharing is estimated from a sample of "
        "pages, with an error of about {:.1f}% in the total",
        memoryBytes >> 20, 100 * error / std::max(bytes, 1.0)));
  if (trafficLost)
    warnings.insert("the recording had no room for all sharing, and an unknown "
                    "part is missing (BOUGH_MEMORY_LIMIT sets it)");
}

} // namespace bough::recording
