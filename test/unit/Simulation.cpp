#include "Simulation.h"

#include "sidedata/Flows.h"
#include "sidedata/LineTable.h"
#include "sidedata/Locks.h"
#include "sidedata/Memory.h"
#include "sidedata/Timing.h"

#include <algorithm>
#include <bit>
#include <random>

namespace bough::test {
namespace {

constexpr Value Start = 1'000'000'000;
const std::string Functions = "abcdef"; // "f" never runs.

bool isSystem(const std::string &name) {
  return name[0] == 'd' || name[0] == 'e';
}

/// Each function has four lines, of which the last never runs.
std::uint32_t firstLine(char function) { return 10 * (function - 'a' + 1); }

FrameId frameOf(Builder &builder, const std::string &name) {
  Frame frame{.name = name,
              .file = "app.c",
              .line = firstLine(name[0]),
              .system = isSystem(name)};
  if (name.size() > 1) {
    frame.kind = FrameKind::Loop;
    frame.owner = frameOf(builder, name.substr(0, 1));
    frame.nest = "1";
  }
  return builder.frame(frame);
}

void addVisit(Builder &builder, ContextId context, const Visit &visit) {
  auto add = [&](const Metric &metric, Value value) {
    builder.add(context, builder.metric(metric), value);
  };
  auto addAtLine = [&](const Metric &metric, Value value) {
    add(metric, value);
    builder.locate(context, {"app.c", visit.line}, builder.metric(metric),
                   value);
  };
  add(metrics::Calls, 1);
  add(metrics::Iterations, visit.iterations);
  add(metrics::Wall, visit.cpu);
  add(metrics::LoadOps, 3);
  addAtLine(metrics::Cpu, visit.cpu);
  addAtLine(metrics::Executions, 1);

  add(metrics::Leaked, visit.held);
  add(metrics::Peak, std::abs(visit.held));
  side::attach(builder, context, side::HeldBytes{side::HeldMemory::of(true)},
               visit.held);

  add(metrics::Waited, visit.waited);
  side::attach(builder, context, side::WaitCount{{"mutex", visit.lock}});
  side::attach(builder, context, side::WaitTime{{"mutex", visit.lock}},
               visit.waited);

  add(metrics::Communicated, visit.bytesRead);
  side::attach(builder, context,
               side::FlowBytes{{{1 - visit.thread, visit.thread}}},
               visit.bytesRead);
}

void addDurations(Builder &builder, ContextId context,
                  std::span<const Value> durations) {
  Value total = 0;
  for (Value duration : durations) {
    Value shortest = std::bit_floor(std::uint64_t(duration));
    side::attach(builder, context,
                 side::DurationBucket{shortest, 2 * shortest - 1});
    total += duration;
  }
  auto [least, most] = std::ranges::minmax(durations);
  side::attach(builder, context, side::Extremes{least, most}, total);
}

} // namespace

std::vector<Visit> simulate(unsigned seed, std::size_t visits) {
  std::mt19937 random(seed);
  auto below = [&](unsigned limit) -> Value { return random() % limit; };
  std::vector<Visit> log;
  Path stacks[2];
  std::map<std::pair<unsigned, Path>, Value> holding;
  while (log.size() < visits) {
    unsigned thread = log.size() < 2 ? log.size() : below(2);
    Path &stack = stacks[thread];
    stack.resize(std::min<std::size_t>(stack.size(), below(6)));
    bool canLoop = !stack.empty() && stack.back().size() == 1;
    stack.push_back(canLoop && below(4) == 0
                        ? stack.back() + ".loop"
                        : std::string(1, 'a' + below(stack.empty() ? 2 : 5)));

    Visit visit{thread, stack, 1 + below(VisitNanos), 1 + below(5000)};
    visit.iterations = visit.isLoop() ? below(9) : 0;
    visit.line = firstLine(stack.back()[0]) + below(3);
    Value &held = holding[{thread, stack}];
    held += visit.held = std::max(below(100) - 40, -held);
    visit.lock = below(2) ? "left" : "right";
    visit.waited = 1 + below(500);
    visit.bytesRead = below(64);
    log.push_back(std::move(visit));
  }
  return log;
}

Profile profileOf(std::span<const Visit> log) {
  Builder builder;
  builder.metadata().runs.push_back(
      {.startNanos = Start,
       .wallNanos = std::ssize(log) * VisitNanos,
       .properties = {{sharing::property::Threads, "2"}}});
  std::map<ContextId, std::vector<Value>> durations;
  ContextId firsts[2];
  for (const Visit &visit : log) {
    ThreadId thread = builder.thread({.startNanos = Start,
                                      .pid = 1,
                                      .tid = 10 + visit.thread,
                                      .cpuNanos = visit.cpu});
    ContextId context = Root;
    for (const std::string &name : visit.stack)
      context = builder.child(context, frameOf(builder, name), thread);
    addVisit(builder, context, visit);
    if (!visit.isLoop())
      durations[context].push_back(visit.duration);
    if (!firsts[visit.thread])
      firsts[visit.thread] = context;
  }
  for (const auto &[context, all] : durations)
    addDurations(builder, context, all);

  const std::string locks[] = {"left", "right"};
  for (int thread : {0, 1}) {
    side::attach(builder, firsts[thread],
                 side::Holding{{1, 10 + thread, "mutex", locks[thread]}});
    side::attach(builder, firsts[thread],
                 side::Awaiting{{1, 10 + thread, "mutex", locks[1 - thread]}});
  }
  for (char function : Functions) {
    side::FunctionLines table{{function}, "", "app.c", firstLine(function)};
    for (std::uint32_t line = 0; line < 4; ++line)
      table.lines.push_back({"", table.line + line});
    side::attach(builder, Root, table);
  }
  return std::move(builder).finish();
}

std::optional<Place> placeOf(const Visit &visit,
                             const views::Selection &selection,
                             std::size_t maxDepth) {
  const Path &stack = visit.stack;
  auto firstOf = [&](const Path &names) -> std::size_t {
    return std::ranges::find_first_of(stack, names) - stack.begin();
  };
  std::size_t from =
      selection.showFrom.empty() ? 0 : firstOf(selection.showFrom);
  if (from == stack.size() || firstOf(selection.ignore) < stack.size() ||
      (!selection.focus.empty() && firstOf(selection.focus) == stack.size()) ||
      (!selection.thread.empty() &&
       selection.thread != std::to_string(10 + visit.thread)))
    return std::nullopt;

  Place place;
  for (std::size_t at = from; at < stack.size(); ++at) {
    const std::string &name = stack[at];
    bool collapsed =
        isSystem(name) && (selection.system == SystemFrames::Hide ||
                           (selection.system == SystemFrames::Collapse &&
                            at > 0 && isSystem(stack[at - 1])));
    place.isOwn = !collapsed && (selection.loops || name.size() == 1) &&
                  std::ranges::count(selection.hide, name.substr(0, 1)) == 0 &&
                  (selection.depth == 0 || place.path.size() < selection.depth);
    if (place.isOwn)
      place.path.push_back(name);
  }
  if (place.path.empty())
    place.path = {"[hidden]"};
  if (selection.split)
    place.path.insert(place.path.begin(),
                      "[thread " + std::to_string(10 + visit.thread) + ']');
  if (maxDepth > 0 && place.path.size() > maxDepth) {
    place.path.resize(maxDepth);
    place.path.emplace_back("[pruned]");
    place.isOwn = false;
  }
  return place;
}

} // namespace bough::test
