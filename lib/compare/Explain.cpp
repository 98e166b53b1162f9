// Divides a change among the functions that cause it.
//
// A function that is called twice as often is expected to cost twice as much,
// with all that it calls. That is its caller's doing, and so is put down to the
// caller. Only what departs from the expectation is put down to the function
// itself. Going down the skeleton in this way splits the change into parts that
// add up to it, and all parts of one function make one row.

#include "compare/Explain.h"

#include "bough/Costs.h"
#include "compare/DiffFigures.h"
#include "compare/Skeleton.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace bough {
namespace {

/// A row must have this share of all that became dearer, or cheaper.
constexpr double SmallestShare = 0.02;
/// If a caller and a callee change in opposite directions, and the smaller
/// change is at least this share of the greater, the work is taken to have
/// moved between them.
constexpr double Mirrored = 0.75;

/// One reason for which a function's cost changed at one site: itself, one of
/// its loops, or a function that the skeleton has dissolved into it.
struct Part {
  double change = 0, variance = 0;
  /// The contexts with the greatest rise and the greatest fall.
  std::pair<double, ContextId> rise, fall;
  Delta calls;

  void add(double amount, ContextId context) {
    change += amount;
    rise = std::max(rise, {amount, context});
    fall = std::min(fall, {amount, context});
  }
};

struct PartKey {
  FrameId site;
  Place::Reason reason;
  FrameId callee;

  friend auto operator<=>(const PartKey &, const PartKey &) = default;
};

struct Row {
  double change = 0;
  std::map<PartKey, Part> parts;

  double noise() const {
    double variance = 0;
    for (const auto &[key, part] : parts)
      variance += part.variance;
    return std::sqrt(variance);
  }
};

/// A figure of all contexts of a joint.
struct Sum {
  double before = 0, after = 0;

  void add(const Delta &delta) {
    before += delta.before;
    after += delta.after;
  }
  Delta rounded() const { return {std::llround(before), std::llround(after)}; }
};

class Explainer {
public:
  Explainer(const Diff &diff, const Diff::Measure &measure,
            std::span<const ContextId> tops)
      : Difference(diff), Tree(diff.tree()), Bones(diff, tops),
        Costs(diff.contexts(measure, /*followMoves=*/true)),
        Calls(diff.counts(metrics::Calls)),
        Iterations(diff.counts(metrics::Iterations)),
        Recursive(detail::DiffFigures::recursiveCalls(diff)),
        Scales(Bones.joints().size(), 1), Settled(Scales.size()) {
    findSites();
    // Counts of calls cannot explain costs that have been scaled to another
    // total.
    addCallsOfJoints(/*followsCalls=*/!measure.normalize);
    addOwnCosts();
    netMovedCalls();
    netMovedCode();
  }

  Explanation explanation(Value total, Value least) const {
    double gross[2] = {};
    for (const auto &[function, row] : Rows)
      gross[row.change > 0] += std::abs(row.change);
    Explanation result{.rest = total};
    for (const auto &[function, row] : Rows) {
      double size = std::abs(row.change);
      if (size < std::max<double>(least, 0.5) || size <= row.noise() ||
          size < SmallestShare * gross[row.change > 0])
        continue;
      Place place = placeOf(row);
      result.rest -= place.change;
      // A new function appears in the row of each of its callers. Sum those
      // into one place.
      std::vector<Place> &places =
          row.change > 0 ? result.dearer : result.cheaper;
      auto same = std::ranges::find(
          places, frameOf(place.context),
          [&](const Place &it) { return frameOf(it.context); });
      if (same == places.end())
        places.push_back(place);
      else
        same->change += place.change;
    }
    for (std::vector<Place> *places : {&result.dearer, &result.cheaper})
      std::ranges::stable_sort(*places, std::greater(), [](const Place &it) {
        return std::abs(it.change);
      });
    return result;
  }

private:
  /// Finds the site of each context, which is the innermost of the user's
  /// frames on its stack. For a context below its site, also finds the entry:
  /// the outermost system function, which stands for all under it.
  void findSites() {
    Sites.resize(Tree.size());
    Entries.resize(Tree.size());
    for (ContextId context : Bones.contexts()) {
      ContextId parent = Tree.parent(context);
      if (isUsersCode(Tree, Tree.frameId(context)) || !Sites[parent]) {
        Sites[context] = context;
        continue;
      }
      Sites[context] = Sites[parent];
      Entries[context] = Entries[parent] ? Entries[parent] : frameOf(context);
    }
  }

  /// The function or loop of the source.
  FrameId frameOf(ContextId context) const {
    return Bones.inSource(Tree.frameId(context));
  }

  /// Returns the row of a joint's function. The root joint has none, so each
  /// function that belongs to it gets a row of its own.
  Row &rowOf(JointId joint, ContextId site) {
    return Rows[joint == Skeleton::Top ? functionOf(Tree, frameOf(site))
                                       : Bones.joints()[joint].function];
  }

  Part &addPart(Row &row, PartKey key, ContextId site, double change,
                double noise) {
    row.change += change;
    Part &part = row.parts[key];
    part.add(change, site);
    part.variance += noise * noise;
    return part;
  }

  /// Sets the scale of each joint, the factor by which its old costs are
  /// expected to have changed because it is called more or less often. A change
  /// in calls never explains more than the change in cost that there really is.
  void addCallsOfJoints(bool followsCalls) {
    struct Figures {
      Sum cost, calls;
      double variance = 0;
      Part contexts;
    };
    Column<JointId, Figures> all(Scales.size());
    for (ContextId context : Bones.contexts())
      if (Bones.begins(context)) {
        Figures &figures = all[Bones.jointOf(context)];
        const Delta &cost = Costs.inclusive[context];
        figures.cost.add(cost);
        // Leave out recursive calls. They are the function's own doing, not its
        // caller's.
        figures.calls.add({Calls[context].before - Recursive[context].before,
                           Calls[context].after - Recursive[context].after});
        figures.variance += cost.noise * cost.noise;
        figures.contexts.rise =
            std::max(figures.contexts.rise, {cost.after, context});
        figures.contexts.fall =
            std::min(figures.contexts.fall, {-cost.before, context});
      }

    for (JointId joint : IdRange<JointId>(1, all.size())) {
      const auto &[cost, calls, variance, contexts] = all[joint];
      const auto [parent, function] = Bones.joints()[joint];
      double expected = cost.before * Scales[parent],
             change = cost.after - expected;
      // If calls were not counted, only its cost tells whether a side has the
      // joint.
      const Sum &witness = calls.before + calls.after > 0 ? calls : cost;
      const bool isOneSided = witness.before == 0 || witness.after == 0;
      double byCalls = isOneSided ? change : 0;
      if (!isOneSided && followsCalls && calls.before > 0)
        byCalls =
            std::clamp(cost.before * calls.after / calls.before - expected,
                       std::min(change, 0.0), std::max(change, 0.0));
      Scales[joint] = cost.before == 0 ? Scales[parent]
                                       : (expected + byCalls) / cost.before;
      Settled[joint] = Settled[parent] || isOneSided;
      if (byCalls == 0 || Settled[parent])
        continue;

      ContextId call = (byCalls > 0 ? contexts.rise : contexts.fall).second;
      ContextId site =
          Sites[Tree.parent(call)] ? Sites[Tree.parent(call)] : call;
      Part &part = addPart(rowOf(parent, site),
                           {frameOf(site), Place::Reason::Calls, function},
                           site, byCalls, std::sqrt(variance));
      part.calls.before += std::llround(calls.before);
      part.calls.after += std::llround(calls.after);
    }
  }

  void addOwnCosts() {
    for (ContextId context : Bones.contexts()) {
      JointId joint = Bones.jointOf(context);
      const Delta &self = Costs.self[context];
      double change = self.after - self.before * Scales[joint];
      if (change == 0 || Settled[joint])
        continue;
      ContextId site = Sites[context];
      FrameId entry = Entries[context];
      addPart(rowOf(joint, site),
              {frameOf(site),
               entry ? Place::Reason::Inside : Place::Reason::Code, entry},
              site, change, self.noise);
    }
  }

  /// If one function calls another more often and a third calls it less often,
  /// the calls have only moved. This cancels the two changes against each
  /// other.
  void netMovedCalls() {
    struct Caller {
      Row *row;
      Part *part;
      /// How much of the row's change these calls can answer for.
      double room(double sign) const {
        return std::min(sign * row->change, sign * part->change);
      }
    };
    std::map<FrameId, std::vector<Caller>> more, fewer;
    for (auto &[function, row] : Rows)
      for (auto &[key, part] : row.parts)
        if (key.reason == Place::Reason::Calls)
          (part.change > 0 ? more : fewer)[key.callee].push_back({&row, &part});

    for (auto &[callee, gainers] : more) {
      std::vector<Caller> &losers = fewer[callee];
      // The smallest gains are netted first, which leaves the fewest rows.
      std::ranges::stable_sort(gainers, {},
                               [](const Caller &it) { return it.room(1); });
      for (const Caller &gainer : gainers)
        while (!losers.empty() && gainer.room(1) > 0) {
          const Caller &loser = losers.back();
          double moved = std::min(gainer.room(1), loser.room(-1));
          if (moved <= 0) {
            losers.pop_back();
            continue;
          }
          gainer.row->change -= moved;
          gainer.part->change -= moved;
          loser.row->change += moved;
          loser.part->change += moved;
        }
    }
  }

  /// Nets the code that went from a function into its caller, or the other way.
  void netMovedCode() {
    for (const auto &[parent, function] : Bones.joints()) {
      if (!parent || parent == Skeleton::Top)
        continue;
      Row *greater = &Rows[function],
          *smaller = &Rows[Bones.joints()[parent].function];
      if (std::abs(greater->change) < std::abs(smaller->change))
        std::swap(greater, smaller);
      if (smaller->change * greater->change < 0 &&
          -smaller->change / greater->change >= Mirrored)
        greater->change += std::exchange(smaller->change, 0);
    }
  }

  /// Sums a figure over all contexts of the function or loop at `site`. With
  /// `scaled`, the old figure is multiplied by the scale of its joint, which
  /// gives what the new one was expected to be.
  Sum sumOf(const Column<ContextId, Delta> &figures, ContextId site,
            bool scaled) const {
    Sum sum;
    ContextId covered = Root;
    for (ContextId context : Bones.contexts())
      if (frameOf(context) == frameOf(site) && context >= covered) {
        covered = Tree.subtreeEnd(context);
        sum.before += figures[context].before *
                      (scaled ? Scales[Bones.jointOf(context)] : 1);
        sum.after += figures[context].after;
      }
    return sum;
  }

  /// By what share a loop repeats more often than its function's calls explain.
  double riseOfIterations(ContextId loop) const {
    if (loop == Root || Tree.frame(loop).kind != FrameKind::Loop)
      return 0;
    auto [expected, found] = sumOf(Iterations, loop, /*scaled=*/true);
    return expected > 0 ? found / expected - 1 : 0;
  }

  /// Describes a row by its greatest part, at the site that has the most of its
  /// change.
  Place placeOf(const Row &row) const {
    const double sign = row.change > 0 ? 1 : -1;
    std::map<FrameId, double> bySite;
    for (const auto &[key, part] : row.parts)
      bySite[key.site] += sign * part.change;
    const auto &[key, part] =
        *std::ranges::max_element(row.parts, {}, [&](const auto &entry) {
          return std::pair(bySite[entry.first.site],
                           sign * entry.second.change);
        });
    // Prefer a context that the new build has, so that its lines are shown.
    ContextId site =
        part.rise.second &&
                (part.change > 0 ||
                 Difference.presence(part.fall.second) == Presence::Removed)
            ? part.rise.second
            : part.fall.second;
    Place place{site,
                Bones.presence(key.site),
                std::llround(row.change),
                key.reason,
                key.callee,
                part.calls};

    // If the calls changed in the other direction than the cost, as when a new
    // call replaces dearer code, they are not the reason.
    if (key.reason == Place::Reason::Calls && sign * part.calls.change() <= 0)
      place = {site, place.presence, place.change};

    if (place.presence != Presence::Both)
      return atOutermost(place);
    return byRecursion(place, sign)
        .value_or(byIterations(place, sign).value_or(place));
  }

  /// Moves a place up to where the new or removed code begins, since that is
  /// where the source was edited.
  Place atOutermost(Place place) const {
    for (ContextId above = Tree.parent(place.context);
         above != Root && isUsersCode(Tree, Tree.frameId(above)) &&
         Bones.presence(Tree.frameId(above)) == place.presence;
         above = Tree.parent(above))
      place = {above, place.presence, place.change};
    return place;
  }

  /// Whether a relative rise of `rise` would account for at least half of the
  /// change at and below `context`.
  bool isExplainedBy(double rise, ContextId context) const {
    if (rise <= 0)
      return false;
    auto [expected, found] = sumOf(Costs.inclusive, context, /*scaled=*/true);
    return rise * expected >= std::abs(found - expected) / 2;
  }

  /// Puts the change down to the function calling itself more or less often, if
  /// that explains it.
  std::optional<Place> byRecursion(const Place &place, double sign) const {
    ContextId function = place.context;
    while (Tree.frame(function).isScope() && Tree.parent(function) != Root)
      function = Tree.parent(function);
    Sum recursive = sumOf(Recursive, function, /*scaled=*/true);
    double calls = sumOf(Calls, function, /*scaled=*/true).before;
    if (calls <= 0 ||
        !isExplainedBy(sign * (recursive.after - recursive.before) / calls,
                       function))
      return std::nullopt;
    return Place{function,
                 Presence::Both,
                 place.change,
                 Place::Reason::Calls,
                 Tree.frameId(function),
                 sumOf(Calls, function, /*scaled=*/false).rounded()};
  }

  /// Puts the change down to the iterations of the loop, if they explain it. If
  /// the loops around it changed about as much, the outermost of them is named.
  std::optional<Place> byIterations(const Place &place, double sign) const {
    ContextId loop = place.context;
    double rise = sign * riseOfIterations(loop);
    if (!isExplainedBy(rise, loop))
      return std::nullopt;
    while (sign * riseOfIterations(Tree.parent(loop)) > 0.8 * rise)
      loop = Tree.parent(loop);
    return Place{
        loop,         Presence::Both,
        place.change, Place::Reason::Iterations,
        {},           sumOf(Iterations, loop, /*scaled=*/false).rounded()};
  }

  const Diff &Difference;
  const Profile &Tree;
  const Skeleton Bones;
  const Diff::Contexts Costs;
  const Column<ContextId, Delta> Calls, Iterations, Recursive;
  Column<ContextId, ContextId> Sites;
  Column<ContextId, FrameId> Entries;
  Column<JointId, double> Scales;
  /// Whether a joint, or one above it, is on one side only. The call to that
  /// one then accounts for the whole change.
  Column<JointId, char> Settled;
  std::map<FrameId, Row> Rows;
};

} // namespace

Explanation explain(const Diff &diff, const Diff::Measure &measure,
                    std::span<const ContextId> tops, Value least) {
  std::vector<ContextId> group(tops.begin(), tops.end());
  Value total =
      detail::DiffFigures::sums(diff, measure, {&group, 1}).front().change();
  return Explainer(diff, measure, tops).explanation(total, least);
}

Explanation explain(const Diff &diff, const Diff::Measure &measure) {
  return explain(diff, measure, {&Root, 1}, diff.total(measure).before / 2000);
}

} // namespace bough
