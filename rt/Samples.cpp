#include "rt/Samples.h"

#include "abi/Samples.h"
#include "rt/Catalog.h"
#include "rt/Measure.h"
#include "rt/Unwind.h"

#include <algorithm>

namespace bough::rt {
namespace {

/// Each record has twice the entries of the last, between these bounds.
constexpr size_t FewestEntries = 128, MostEntries = 2048;

/// A large library has too many stacks for a run ever to meet them all. After
/// so many entries, a new stack is kept without its callers.
constexpr size_t MostEntriesWithCallers = 200'000;

abi::StackEntry *nextEntry, *endOfEntries;
size_t entriesWithCallers, entriesPerRecord;

abi::StackEntry *takeEntry(bool hasCallers) {
  const Locked locked;
  if (hasCallers && ++entriesWithCallers > MostEntriesWithCallers) {
    setFlags(abi::StacksCut);
    return nullptr;
  }
  // If the file cannot grow, leave the last room to counts, which are worth
  // more than samples.
  if (nextEntry == endOfEntries && !hasFlags(abi::FileStuck))
    prepareSamples();
  return nextEntry < endOfEntries ? nextEntry++ : nullptr;
}

/// Where an entry stands among those of its thread.
struct Key {
  uint32_t slot = 0, caller = 0, flags = 0;
  bool isCall = false;
};

abi::StackEntry *findOrAdd(Thread &thread, Key key, uint64_t address) {
  const Place place = placeOf(reinterpret_cast<void *>(address));
  // Offsets are multiples of eight, which leaves their low bits to the flags.
  const uint64_t first =
      uint64_t{key.caller | key.flags} << 32 | key.slot | (key.isCall ? 2 : 1);
  const uint64_t second = (uint64_t{place.module} << 32) + place.address;
  if (auto *known = thread.samples.find<abi::StackEntry>(first, second))
    return known;
  abi::StackEntry *entry = takeEntry(key.isCall || key.caller);
  if (!entry)
    return nullptr;
  entry->sample.thread = offsetOf(thread.record);
  entry->sample.slot = key.slot;
  entry->sample.module = place.module;
  entry->sample.address = place.address;
  entry->caller = key.caller;
  entry->flags = key.flags;
  thread.samples.insert(first, second, entry);
  return entry;
}

} // namespace

void prepareSamples() {
  entriesPerRecord =
      std::clamp(2 * entriesPerRecord, FewestEntries, MostEntries);
  if (auto *record = append<abi::StacksRecord>(
          entriesPerRecord * sizeof(abi::StackEntry), [](auto &) {})) {
    nextEntry = reinterpret_cast<abi::StackEntry *>(record + 1);
    endOfEntries = nextEntry + entriesPerRecord;
  }
}

void restartSamplesAfterFork() {
  nextEntry = endOfEntries = nullptr;
  entriesWithCallers = entriesPerRecord = 0;
}

void recordSample(Thread &thread, const ucontext_t &state, Weight weight) {
  const Stack stack(state);
  const Key bare{.slot = currentSlot(), .flags = abi::CallersMissing};
  Key key{.slot = bare.slot, .flags = stack.isWhole ? 0 : bare.flags};
  for (size_t index = stack.size - 1; index > 0; --index) {
    const abi::StackEntry *call =
        findOrAdd(thread, {.caller = key.caller, .isCall = true},
                  stack.frames[index].address);
    if (!call) {
      key = bare;
      break;
    }
    key.caller = offsetOf(call);
  }

  const auto add = [&](Key key, uint32_t flags, uint64_t nanos) {
    key.flags |= flags;
    abi::StackEntry *entry = findOrAdd(thread, key, stack.frames[0].address);
    if (entry) {
      entry->sample.cpuNanos += nanos;
      storeRelease(entry->sample.count, entry->sample.count + 1);
    }
    return entry;
  };
  if (weight.userNanos && !add(key, 0, weight.userNanos))
    add(bare, 0, weight.userNanos);
  if (weight.kernelNanos && !add(key, abi::InKernel, weight.kernelNanos))
    add(bare, abi::InKernel, weight.kernelNanos);
}

} // namespace bough::rt
