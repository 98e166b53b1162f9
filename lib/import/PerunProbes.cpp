#include "import/PerunProbes.h"

#include "support/Text.h"

#include <algorithm>
#include <filesystem>
#include <fmt/format.h>

namespace bough {

PerunProbes::PerunProbes(Source &source, const std::string &metadata)
    : Input(source),
      MetadataPath(metadata.empty() ? PerunMetadata::pathBeside(source.name())
                                    : metadata) {
  if (std::error_code missing;
      !metadata.empty() ||
      std::filesystem::is_regular_file(MetadataPath, missing)) {
    Source file = Source::open(MetadataPath);
    Known = PerunMetadata::read(file);
  }
}

PerunProbes::Track &PerunProbes::trackOf(const Record &record) {
  std::pair key(record.pid, record.tid);
  if (auto known = Tracks.find(key); known != Tracks.end())
    return known->second;
  ThreadId thread = Output.thread({.pid = record.pid,
                                   .tid = record.tid,
                                   .name = std::string(record.thread)});
  Stream stream(Output,
                {.thread = thread, .clock = Output.metric(metrics::Wall)});
  return Tracks.emplace(key, Track{thread, std::move(stream)}).first->second;
}

FrameId PerunProbes::frameOf(std::string_view function) {
  std::optional<Value> number = parseInteger(function);
  if (!number)
    return Output.function(function);
  FrameId &frame = Numbered[*number];
  if (frame)
    return frame;
  if (auto known = Known.functions.find(*number);
      known != Known.functions.end())
    return frame = Output.frame(known->second.frame);
  warn(Output, Input,
       fmt::format("functions are shown by number, for want of their names in "
                   "{}; --trace-metadata names another file",
                   baseName(MetadataPath)));
  return frame = Output.function(fmt::format("#{}", *number));
}

/// Values that the metadata gives no indices for are numbered in order. Where
/// it does, the last value may be a string that holds semicolons.
std::vector<side::Argument>
PerunProbes::argumentsOf(const Record &record) const {
  std::vector<side::Argument> arguments;
  if (record.arguments.empty())
    return arguments;
  std::span<const Value> indices;
  if (auto known = Known.functions.find(parseInteger(record.id).value_or(-1));
      known != Known.functions.end())
    indices = known->second.argumentIndices;

  for (std::string_view rest = record.arguments; !rest.empty();) {
    rest.remove_prefix(1);
    std::size_t place = arguments.size();
    std::string_view value =
        place + 1 == indices.size() ? rest : rest.substr(0, rest.find(';'));
    rest.remove_prefix(value.size());
    arguments.push_back(
        {indices.empty() ? Value(place) : indices[place], printable(value)});
  }
  return arguments;
}

const Location &PerunProbes::locationOf(Value block) {
  auto [known, isNew] = Known.blocks.try_emplace(block);
  if (isNew)
    warn(Output, Input,
         fmt::format("basic blocks have no lines, for want of them in {}",
                     baseName(MetadataPath)));
  // PIN numbers a block by its address.
  known->second.address = block;
  return known->second;
}

bool PerunProbes::add(const Record &record) {
  Track &track = trackOf(record);
  bool isIdle = track.open.empty() && !track.block;
  if (record.nanos < (isIdle ? 0 : track.now))
    return false;
  Value block = record.isBlock ? parseInteger(record.id).value_or(0) : 0;
  if (record.isExit) {
    if (record.isBlock ? !exitBlock(track, block, record.nanos)
                       : !exitFunction(track, record))
      return false;
  } else if (record.isBlock) {
    enterBlock(track, block, record.nanos);
  } else {
    enterFunction(track, record);
  }
  track.now = record.nanos;
  return true;
}

void PerunProbes::enterFunction(Track &track, const Record &record) {
  FrameId frame = frameOf(record.id);
  ContextId entered = track.stream.enter(frame, record.nanos);
  // The probes of a function and of its first block are on one instruction, and
  // so may fire in either order.
  if (track.block && track.block->context &&
      locationOf(track.block->id).symbol == Output.frames()[frame].name)
    track.block = {track.block->id, record.nanos, entered};
  else
    countBlock(track, record.nanos);
  track.open.push_back(Calls.begin(entered, record.nanos, argumentsOf(record)));
}

bool PerunProbes::exitFunction(Track &track, const Record &record) {
  std::vector<SingleCalls::Call> &open = track.open;
  if (open.empty())
    return false;
  auto entry = open.rbegin();
  if (!record.id.empty())
    entry = std::ranges::find(
        entry, open.rend(), frameOf(record.id),
        [&](const auto &call) { return Output.frameId(call.context); });
  if (entry == open.rend())
    return false;
  // The exit of the function's last block may be still to come.
  countBlock(track, record.nanos);
  unwind(track, open.rend() - entry, record.nanos);
  track.stream.exit(record.nanos);
  Calls.end(open.back(), record.nanos);
  open.pop_back();
  return true;
}

void PerunProbes::unwind(Track &track, std::size_t depth, Value time) {
  for (; track.open.size() > depth; track.open.pop_back()) {
    track.stream.exit(time);
    Calls.abandon(track.open.back(), time);
    ++UnendedCalls;
  }
}

void PerunProbes::enterBlock(Track &track, Value id, Value time) {
  UnendedBlocks += track.block.has_value();
  countBlock(track, time);
  track.block = {id, time, track.stream.current()};
}

bool PerunProbes::exitBlock(Track &track, Value id, Value time) {
  if (!track.block || track.block->id != id)
    return false;
  countBlock(track, time);
  track.block.reset();
  return true;
}

void PerunProbes::countBlock(Track &track, Value time) {
  if (!track.block || !track.block->context)
    return;
  auto [id, start, context] = *track.block;
  track.block->context = {};
  // A trace of nothing but blocks has no calls, and gives a list of functions.
  if (context == Root) {
    const std::string &function = locationOf(id).symbol;
    context = function.empty()
                  ? unattributed(Output, track.thread)
                  : Output.child(Root, Output.function(function), track.thread);
    Output.add(context, Output.metric(metrics::Wall), time - start);
  }
  BlockRuns &runs = Blocks[{context, id}];
  ++runs.count;
  addChecked(runs.nanos, time - start, metrics::Wall.name);
}

void PerunProbes::locateBlocks() {
  if (Blocks.empty())
    return;
  MetricId wall = Output.metric(metrics::Wall);
  MetricId count = Output.metric({"blocks", "count"});
  Output.describe(count, {.accuracy = MetricDescription::Accuracy::Exact});
  for (const auto &[key, runs] : Blocks) {
    auto [context, id] = key;
    Output.add(context, count, runs.count);
    Output.locate(context, locationOf(id), count, runs.count);
    Output.locate(context, locationOf(id), wall, runs.nanos);
  }
}

Profile PerunProbes::finish() && {
  if (Tracks.empty())
    throw Error("the trace has no entry to a function");
  for (auto &[key, track] : Tracks) {
    UnendedBlocks += track.block.has_value();
    countBlock(track, track.now);
    unwind(track, 0, track.now);
  }
  if (UnendedCalls > 0)
    warn(Output, Input,
         fmt::format("{} had no exit, and ended with the caller or the trace",
                     counted(UnendedCalls, "call")));
  if (UnendedBlocks > 0)
    warn(Output, Input,
         fmt::format("{} had no exit, and ended at the next record",
                     counted(UnendedBlocks, "basic block")));
  locateBlocks();
  std::move(Calls).attachTo(Output, Input);
  return std::move(Output).finish();
}

bool isMostly(std::string_view head, bool (*isRecord)(std::string_view)) {
  std::size_t records = 0, others = 0;
  while (!head.empty())
    if (std::string_view line = trim(takeLine(head)); !line.empty())
      ++(isRecord(line) ? records : others);
  return records > 0 && records >= others;
}

} // namespace bough
