#include "compare/LoopMatching.h"

#include <algorithm>

namespace bough {
namespace {

/// Matching takes quadratic time, and generated code may have thousands.
constexpr std::size_t MostLoops = 256;

using Loops = std::vector<FrameId>;

/// By function, each in the order of the source.
std::map<FrameId, Loops> loopsByFunction(const LoopsOf &side) {
  std::map<FrameId, Loops> all;
  for (const auto &[loop, content] : side.contents)
    all[side.frames[loop].owner].push_back(loop);
  for (auto &[function, loops] : all)
    std::ranges::stable_sort(loops, {},
                             [&](FrameId it) { return side.frames[it].line; });
  return all;
}

/// A loop's place in the nest, and its distance from its function's first line.
std::pair<std::string_view, std::int64_t> layoutOf(const LoopsOf &side,
                                                   FrameId loop) {
  const Frame &frame = side.frames[loop];
  return {frame.nest, std::int64_t{frame.line} - side.frames[frame.owner].line};
}

/// Returns the smaller number over the greater, which is 1 if they are equal.
double ratio(double a, double b) {
  return a == b ? 1 : std::min(a, b) / std::max(a, b);
}

double likeness(const LoopContent &a, const LoopContent &b) {
  double shared =
      std::ranges::count_if(a.callees, [&](const std::string &name) {
        return b.callees.contains(name);
      });
  // It is only weak evidence if neither loop calls anything.
  double callees =
      a.callees.empty() && b.callees.empty()
          ? 0.25
          : shared / (a.callees.size() + b.callees.size() - shared);
  return 4 * callees + 2 * ratio(a.iterations, b.iterations) +
         2 * ratio(a.iterations * b.reached, b.iterations * a.reached) +
         ratio(a.reached, b.reached);
}

class FunctionMatcher {
public:
  FunctionMatcher(const LoopsOf &ours, const LoopsOf &theirs,
                  Column<FrameId, FrameId> &matches)
      : Ours(ours), Theirs(theirs), Matches(matches) {}

  /// Matches the loops directly inside a pair, and then those inside them.
  void match(const Loops &ours, const Loops &theirs, FrameId ourOuter,
             FrameId theirOuter) {
    std::vector<std::tuple<double, FrameId, FrameId>> pairs;
    for (FrameId our : ours)
      for (FrameId their : theirs)
        if (Ours.contents.at(our).outer == ourOuter &&
            Theirs.contents.at(their).outer == theirOuter)
          pairs.emplace_back(score(our, their), our, their);
    std::ranges::stable_sort(pairs, std::greater(),
                             [](const auto &it) { return std::get<0>(it); });
    for (auto [score, our, their] : pairs)
      if (!Matches[our] && Taken.insert(their).second) {
        Matches[our] = their;
        match(ours, theirs, our, their);
      }
  }

private:
  /// Scores a pair of loops. Their places in the source only decide between
  /// loops that are otherwise alike.
  double score(FrameId our, FrameId their) const {
    auto [ourNest, ourLine] = layoutOf(Ours, our);
    auto [theirNest, theirLine] = layoutOf(Theirs, their);
    return likeness(Ours.contents.at(our), Theirs.contents.at(their)) +
           0.5 * (ourNest == theirNest) + 0.25 * (ourLine == theirLine);
  }

  const LoopsOf &Ours, &Theirs;
  Column<FrameId, FrameId> &Matches;
  std::set<FrameId> Taken;
};

} // namespace

LoopContents loopContents(const Profile &profile) {
  auto isLoop = [&](ContextId context) {
    return context != Root && profile.frame(context).kind == FrameKind::Loop &&
           profile.frame(context).owner && !profile.frame(context).nest.empty();
  };
  MetricId calls = profile.findMetric(metrics::Calls.name),
           iterations = profile.findMetric(metrics::Iterations.name);
  LoopContents contents;
  if (!calls || !iterations)
    return contents;
  for (ContextId context : profile.contexts()) {
    ContextId parent = profile.parent(context);
    const Frame &frame = profile.frame(context);
    if (isLoop(context)) {
      LoopContent &content = contents[profile.frameId(context)];
      content.reached += profile.self(calls)[context];
      content.iterations += profile.self(iterations)[context];
      if (isLoop(parent) && profile.frame(parent).owner == frame.owner)
        content.outer = profile.frameId(parent);
    } else if (frame.kind == FrameKind::Function) {
      for (; isLoop(parent); parent = profile.parent(parent))
        contents[profile.frameId(parent)].callees.insert(frame.name);
    }
  }
  return contents;
}

void matchLoops(const LoopsOf &ours, const LoopsOf &theirs,
                Column<FrameId, FrameId> &matches) {
  std::map<FrameId, Loops> theirLoops = loopsByFunction(theirs);
  for (const auto &[function, loops] : loopsByFunction(ours)) {
    const Loops &others = theirLoops[matches[function]];
    if (std::max(loops.size(), others.size()) > MostLoops)
      continue;
    for (FrameId loop : loops)
      matches[loop] = {};
    FunctionMatcher(ours, theirs, matches).match(loops, others, {}, {});

    // If the loops are laid out just as they were, each keeps its place, unless
    // their counts show clearly that they have been swapped.
    auto isInPlace = [&](FrameId our, FrameId their) {
      return layoutOf(ours, our) == layoutOf(theirs, their);
    };
    auto fits = [&](FrameId our) {
      return matches[our] &&
             (isInPlace(our, matches[our]) ||
              ratio(ours.contents.at(our).iterations,
                    theirs.contents.at(matches[our]).iterations) > 0.95);
    };
    if (std::ranges::equal(loops, others, isInPlace) &&
        !std::ranges::all_of(loops, fits))
      for (std::size_t at = 0; at < loops.size(); ++at)
        matches[loops[at]] = others[at];
  }
}

} // namespace bough
