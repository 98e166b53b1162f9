#include "recording/Horizon.h"

#include "recording/Measures.h"
#include "recording/Runs.h"

#include <chrono>

namespace fs = std::filesystem;

namespace bough::recording {
namespace {

/// Whether the process is still writing to `file` itself. A copy of a running
/// process's recording does not count, since it no longer changes.
bool isBeingWritten(const Process &process, const fs::path &file) {
  return mapsRecording(process, [&](const std::string &path) {
    std::error_code error;
    return fs::equivalent(path, file, error);
  });
}

uint64_t lastSignOfLife(const Image &image) {
  uint64_t latest = image.process.header.latestNanos;
  forEach<abi::WaitRecord>(
      image, [&](const ImageMeasure &, const abi::WaitRecord &wait) {
        latest = std::max(latest, wait.startNanos);
      });
  forEach<abi::LockStateRecord>(
      image, [&](const ImageMeasure &, const abi::LockStateRecord &state) {
        for (const abi::PastWait &wait : state.past)
          latest = std::max(latest, wait.startNanos + wait.nanos);
      });
  return latest;
}

} // namespace

Horizon horizonOf(const Image &image, const fs::path &file) {
  const Process &process = image.process;
  if (!process.has(abi::WithLocks))
    return {process.header.latestNanos, true};
  const std::chrono::nanoseconds now =
      std::chrono::system_clock::now().time_since_epoch();
  const bool isKnown = process.has(abi::Ended | abi::Snapshot | abi::DeathSeen);
  if (!isKnown && isBeingWritten(process, file))
    return {static_cast<uint64_t>(now.count()), true};
  return {lastSignOfLife(image), isKnown};
}

} // namespace bough::recording
