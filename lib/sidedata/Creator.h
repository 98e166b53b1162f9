// Which context asked for the work of another thread.

#ifndef BOUGH_SIDEDATA_CREATOR_H
#define BOUGH_SIDEDATA_CREATOR_H

#include "bough/Traversal.h"
#include "model/Placeholders.h"
#include "sidedata/Codec.h"

namespace bough::side {

/// Marks the edge from the creating context to an outermost context of the
/// other thread.
struct Creator {
  static constexpr Kind Rules{.name = "bough.creator",
                              .hidden = Kind::Drop,
                              .pruned = Kind::Drop,
                              .subtract = keepLater};
  /// Whether the creator started the whole thread. If not, it asked only for
  /// the work under that context, as for an OpenMP region.
  bool ofThread = false;
  auto fields() { return std::tie(ofThread); }
};

inline void attachCreator(Builder &builder, ContextId creator, ContextId work,
                          Creator data) {
  Attachment row = encode(data);
  row.context = work;
  row.caller = creator;
  builder.attach(row);
}

/// The contexts at which stacks begin, if their tags are disregarded.
inline std::vector<ContextId> outermostContexts(const Profile &profile) {
  std::vector<ContextId> found;
  for (ContextId top : Children(profile, Root))
    if (!isTag(profile.frame(top)))
      found.push_back(top);
    else
      for (ContextId child : Children(profile, top))
        found.push_back(child);
  return found;
}

/// A thread has one context for a function, even if it runs that function for
/// several creators. So the work for each further creator is given to a *part*:
/// a further row of the thread, which this property numbers from 1, and whose
/// start is later by as many nanoseconds.
inline constexpr char PartProperty[] = "part";

inline Thread partOf(Thread whole, std::int64_t number) {
  whole.startNanos += number;
  whole.cpuNanos = whole.summedThreads = 0;
  whole.properties[PartProperty] = std::to_string(number);
  return whole;
}

/// Undoes partOf(), except that the CPU time and the count of summed threads
/// stay zero. A thread that is no part is returned unchanged.
inline Thread wholeOf(Thread part) {
  if (auto entry = part.properties.extract(PartProperty))
    if (const std::int64_t number = std::atoll(entry.mapped().c_str());
        0 < number && number <= part.startNanos)
      part.startNanos -= number;
  return part;
}

} // namespace bough::side

#endif
