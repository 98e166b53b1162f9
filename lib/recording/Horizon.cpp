#include "recording/Horizon.h"

#include "recording/Measures.h"

#include <chrono>
#include <fmt/format.h>
#include <fstream>
#include <sys/utsname.h>

namespace fs = std::filesystem;

namespace bough::recording {
namespace {

/// False for a copy of a running process's recording, which stands still.
bool isBeingWritten(const Process &process, const fs::path &file) {
  utsname system;
  if (uname(&system) != 0 || process.property("host") != system.nodename)
    return false;
  const std::string folder = fmt::format("/proc/{}", process.header.pid);
  std::error_code error;
  std::ifstream maps(folder + "/maps");
  // Another user's process cannot be looked into.
  if (!maps)
    return fs::exists(folder, error);
  for (std::string line; std::getline(maps, line);)
    if (line.ends_with(abi::RecordingExtension) &&
        line.find('/') != std::string::npos &&
        fs::equivalent(line.substr(line.find('/')), file, error))
      return true;
  return false;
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
