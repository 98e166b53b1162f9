#ifndef BOUGH_TOOLS_VIGIL_H
#define BOUGH_TOOLS_VIGIL_H

#include <cstdint>
#include <filesystem>
#include <map>
#include <thread>

namespace bough::cli {

/// A process that is killed cannot write down when that happened, and so for
/// how long its threads had been waiting. While a vigil lasts, it keeps looking
/// at the processes that record into a folder. At its end, it writes into the
/// recording of each that was killed when it was last seen alive.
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
