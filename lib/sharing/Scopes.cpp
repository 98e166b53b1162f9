#include "sharing/Scopes.h"

namespace bough::sharing {

/// Calls `visit(Scope &)` for the program, and once for each frame on the path
/// of `context`.
template <typename Visit>
static void forEachAround(const Profile &profile, ContextId context,
                          Scopes &scopes, Visit visit) {
  visit(scopes.program);
  std::set<FrameId> visited;
  for (; context != Root; context = profile.parent(context))
    if (const auto found = scopes.frames.find(profile.frameId(context));
        found != scopes.frames.end() && visited.insert(found->first).second)
      visit(found->second);
}

/// A place is a path from where some thread starts, so that the main thread is
/// in the same places as the others once it joins in their work.
static std::vector<std::map<unsigned, Value>>
findPlaces(const Profile &profile, const Sharing &sharing) {
  std::set<FrameId> starts;
  for (const auto &[context, traffic] : sharing.contexts)
    if (profile.parent(context) == Root)
      starts.insert(profile.frameId(context));
  std::map<std::vector<FrameId>, std::map<unsigned, Value>> byPath;
  for (const auto &[context, traffic] : sharing.contexts) {
    std::vector<FrameId> path{profile.frameId(context)};
    for (ContextId at = context; !starts.contains(path.back());)
      path.push_back(profile.frameId(at = profile.parent(at)));
    for (const auto &[flow, bytes] : traffic.self.flows)
      if (!(flow.traits & (Control | Setup)))
        byPath[path][flow.reader] += bytes;
  }
  std::vector<std::map<unsigned, Value>> places;
  places.reserve(byPath.size());
  for (auto &[path, readers] : byPath)
    places.push_back(std::move(readers));
  return places;
}

Scopes::Scopes(const Profile &profile, const Sharing &sharing) {
  program.traffic = sharing.program;
  program.places = findPlaces(profile, sharing);
  Column<ContextId, Value> iterations;
  const MetricId metric = profile.findMetric(metrics::Iterations.name);
  if (metric) {
    iterations = profile.inclusive(metric);
    program.iterations = profile.total(metric);
  }

  std::map<FrameId, ContextId> countedUntil;
  for (const auto &[context, traffic] : sharing.contexts) {
    const FrameId frame = profile.frameId(context);
    ContextId &end = countedUntil.try_emplace(frame, Root).first->second;
    if (context < end)
      continue;
    end = profile.subtreeEnd(context);
    frames[frame].traffic.add(traffic.inclusive);
    frames[frame].iterations += metric ? iterations[context] : 0;
  }

  for (const auto &entry : sharing.work) {
    const ByMotif &work = entry.second;
    const auto traffic = sharing.contexts.find(entry.first);
    const Value bytes = traffic == sharing.contexts.end()
                            ? 0
                            : traffic->second.self.bytesOf(0, Control);
    forEachAround(profile, entry.first, *this, [&](Scope &scope) {
      scope.work += work;
      scope.bytesRead[work.greatest()] += bytes;
    });
  }
}

double Scopes::weightOf(const Scope &scope) const {
  return std::max(scope.traffic.bytes /
                      std::max<double>(program.traffic.bytes, 1),
                  scope.work.total() / std::max(program.work.total(), 1.0));
}

} // namespace bough::sharing
