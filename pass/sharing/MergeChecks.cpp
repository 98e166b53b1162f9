#include "pass/sharing/MergeChecks.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace bough {
namespace {

/// The bytes of a plain load or store; anything else has no base.
struct Extent {
  Value *base = nullptr;
  int64_t begin = 0, end = 0;

  explicit Extent(const MemoryEvent &event) {
    const Instruction &access = *event.instruction;
    if (!isa<LoadInst, StoreInst>(access) || access.isVolatile() ||
        access.isAtomic())
      return;
    base = GetPointerBaseWithConstantOffset(
        event.address, begin, access.getModule()->getDataLayout());
    end = begin + cast<ConstantInt>(event.bytes)->getSExtValue();
  }

  bool operator==(const Extent &) const = default;
};

/// Whether `second` is sure to follow, with no other thread's work in between.
bool follows(const MemoryEvent &first, const MemoryEvent &second) {
  if (!Extent(first).base || !Extent(second).base ||
      first.instruction->getParent() != second.instruction->getParent())
    return false;
  return none_of(make_range(first.instruction->getIterator(),
                            second.instruction->getIterator()),
                 [](const Instruction &between) {
                   return between.isAtomic() || (isa<CallBase>(between) &&
                                                 !isa<IntrinsicInst>(between));
                 });
}

/// Makes `later` cover `earlier` too, if that leaves no gap.
bool absorb(SharingCheck &later, const SharingCheck &earlier) {
  const Extent own(later.event), other(earlier.event);
  if (later.line != earlier.line || later.slot != earlier.slot ||
      later.condition != earlier.condition || own.base != other.base)
    return false;
  if (later.event.kind != earlier.event.kind) {
    if (own == other)
      later.event.kind = MemoryEvent::Update;
    return own == other;
  }
  const int64_t bytes =
      std::max(own.end, other.end) - std::min(own.begin, other.begin);
  if (own.begin > other.end || other.begin > own.end ||
      bytes > int64_t{abi::sharing::LargestInlineAccess})
    return false;
  if (other.begin < own.begin) {
    later.event.address = earlier.event.address;
    later.event.alignment = earlier.event.alignment;
  }
  later.event.bytes = ConstantInt::get(later.event.bytes->getType(), bytes);
  return true;
}

/// Lets each check absorb those in the run before it, if that run is of the
/// kind that `precedes` names for it.
template <typename Precedes>
void mergeRuns(std::vector<SharingCheck> &checks, Precedes precedes) {
  constexpr size_t LongestRun = 32;
  std::vector<SharingCheck> kept;
  size_t runStart = 0;
  for (SharingCheck check : checks) {
    const MemoryEvent::Kind kind = check.event.kind;
    const bool adjoins =
        !kept.empty() && follows(kept.back().event, check.event);
    const bool continues = adjoins && kept.back().event.kind == kind;
    if (adjoins && precedes(kept.back().event.kind, kind))
      for (size_t at = kept.size();
           at-- > runStart && check.event.kind == kind;)
        if (absorb(check, kept[at]))
          kept.erase(kept.begin() + at);
    if (!continues || kept.size() - runStart >= LongestRun)
      runStart = kept.size();
    kept.push_back(check);
  }
  checks = std::move(kept);
}

} // namespace

void mergeChecks(std::vector<SharingCheck> &checks) {
  mergeRuns(checks, std::equal_to());
  mergeRuns(checks, [](MemoryEvent::Kind earlier, MemoryEvent::Kind later) {
    return earlier == MemoryEvent::Read && later == MemoryEvent::Write;
  });
}

void thinChecks(std::vector<SharingCheck> &checks) {
  constexpr size_t Farthest = 32;
  // Neighbours are likely to be in one cache line, though not sure to be.
  constexpr int64_t Near = abi::sharing::CacheLineBytes / 2;
  std::vector<SharingCheck> kept;
  size_t runStart = 0;
  const MemoryEvent *previous = nullptr;
  for (SharingCheck &check : checks) {
    if (!previous || !follows(*previous, check.event))
      runStart = kept.size();
    previous = &check.event;
    const Extent own(check.event);
    const bool reads = check.event.kind == MemoryEvent::Read;
    bool isKnown = false;
    for (SharingCheck &earlier :
         MutableArrayRef(kept).drop_front(runStart).take_back(Farthest)) {
      const Extent other(earlier.event);
      if (other.base != own.base || earlier.condition != check.condition)
        continue;
      isKnown |= reads && other.begin <= own.begin && own.end <= other.end;
      if (earlier.heat && earlier.heat < Farthest &&
          std::abs(own.begin - other.begin) <= Near &&
          (reads || earlier.event.kind != MemoryEvent::Read))
        earlier.heat += std::exchange(check.heat, 0);
    }
    if (!isKnown)
      kept.push_back(check);
  }
  checks = std::move(kept);
}

} // namespace bough
