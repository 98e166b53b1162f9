#ifndef BOUGH_TOOLS_VIGIL_H
#define BOUGH_TOOLS_VIGIL_H

#include <cstdint>
#include <filesystem>
#include <map>
#include <thread>

namespace bough::cli {

/// A process that is killed cannot write down when that happened, so its
/// recording cannot say how long its threads had been waiting. While a vigil
/// lasts, it polls the processes that record into a folder. When it ends, it
/// notes in the recording of each killed process the time at which that was
/// last seen alive.
class Vigil {
public:
  explicit Vigil(std::filesystem::path folder);
  ~Vigil();

private:
  struct Watched {
    std::uint32_t pid = 0;        ///< 0 until the recording has a header.
    std::uint64_t aliveNanos = 0; ///< Since the Unix epoch.
    bool isGone = false;
  };

  void look();

  std::filesystem::path Folder;
  std::map<std::filesystem::path, Watched> Processes;
  std::jthread Watcher;
};

} // namespace bough::cli

#endif
