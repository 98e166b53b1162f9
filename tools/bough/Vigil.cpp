#include "Vigil.h"

#include "abi/Recording.h"

#include <condition_variable>
#include <fstream>

namespace fs = std::filesystem;

namespace bough::cli {
namespace {

constexpr std::chrono::milliseconds Period{20};

abi::RecordingHeader readHeader(const fs::path &file) {
  abi::RecordingHeader header{};
  std::ifstream(file, std::ios::binary)
      .read(reinterpret_cast<char *>(&header), sizeof header);
  return header;
}

/// A zombie still has its folder in /proc, so go by whether the process has any
/// memory left.
bool isAlive(std::uint32_t pid) {
  std::uint64_t pages = 0;
  std::ifstream("/proc/" + std::to_string(pid) + "/statm") >> pages;
  return pages > 0;
}

} // namespace

Vigil::Vigil(fs::path folder)
    : Folder(std::move(folder)), Watcher([this](const std::stop_token &stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any never;
        // Pause for longer if there are many processes, so that looking takes
        // at most 2% of the time.
        for (std::chrono::nanoseconds pause = Period;;) {
          never.wait_for(lock, stop, pause, [] { return false; });
          if (stop.stop_requested())
            return;
          const std::clock_t start = std::clock();
          look();
          pause = std::max<std::chrono::nanoseconds>(
              Period, 50 * std::chrono::microseconds(std::clock() - start));
        }
      }) {}

void Vigil::look() {
  std::error_code error;
  for (fs::directory_iterator entry(Folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().extension() != abi::RecordingExtension)
      continue;
    Watched &process = Processes[entry->path()];
    if (!process.pid)
      process.pid = readHeader(entry->path()).pid;
    if (!process.pid || process.isGone)
      continue;
    const std::chrono::nanoseconds now =
        std::chrono::system_clock::now().time_since_epoch();
    process.isGone = !isAlive(process.pid);
    if (!process.isGone)
      process.aliveNanos = now.count();
  }
}

Vigil::~Vigil() {
  Watcher.request_stop();
  Watcher.join();
  look();
  for (const auto &[file, process] : Processes) {
    if (!process.isGone || !process.aliveNanos)
      continue;
    abi::RecordingHeader header = readHeader(file);
    if (header.pid != process.pid || header.flags & abi::Ended)
      continue;
    header.flags |= abi::DeathSeen;
    header.latestNanos = std::max(header.latestNanos, process.aliveNanos);
    // If this fails, readers warn that the time of death is not known.
    std::fstream(file, std::ios::binary | std::ios::in | std::ios::out)
        .write(reinterpret_cast<const char *>(&header), sizeof header);
  }
}

} // namespace bough::cli
