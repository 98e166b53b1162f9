// Shows on a terminal how far the reading of a long input has come.

#include "support/Progress.h"
#include "support/Quantities.h"
#include "support/Text.h"

#include <atomic>
#include <condition_variable>
#include <fmt/format.h>
#include <mutex>
#include <thread>
#include <unistd.h>

namespace bough::cli {
namespace {

using namespace std::chrono_literals;

/// It has a thread of its own, so that its clock runs on while a reader sorts
/// or waits for another program.
class ProgressBar : public Progress {
public:
  ProgressBar(const std::string &name, std::uint64_t size)
      : Name(printable(baseName(name).substr(0, 30))), Size(size) {}

  ~ProgressBar() override {
    {
      std::lock_guard lock(Mutex);
      Closed = true;
    }
    Wake.notify_one();
    Painter.join();
  }

  void advance(std::size_t bytes) override { Done += bytes; }

private:
  void paint() {
    // Several files may be read at once, and there is only one line.
    static std::mutex Line;
    std::unique_lock line(Line, std::defer_lock);
    std::unique_lock lock(Mutex);
    auto start = std::chrono::steady_clock::now();
    for (auto pause = 500ms;
         !Wake.wait_for(lock, pause, [&] { return Closed; }); pause = 100ms)
      if (Done > 0 && (line || line.try_lock()))
        show(fmt::format("reading {} {}{} s", Name, describeAmount(),
                         (std::chrono::steady_clock::now() - start) / 1s));
    if (line)
      show("");
  }

  std::string describeAmount() const {
    constexpr std::size_t cells = 24;
    std::uint64_t done = Done;
    // Of a file that another program reads for us, we see only the start.
    if (constexpr std::uint64_t glimpse = 1 << 18; done <= glimpse)
      return "";
    if (Size == 0)
      return formatBytes(done) + "  ";
    double share = std::min(1.0, double(done) / Size);
    return fmt::format("[{:<{}}] {:3.0f}%  ", std::string(share * cells, '#'),
                       cells, 100 * share);
  }

  /// Wrapping is off meanwhile, as a wrapped line could not be erased.
  static void show(const std::string &text) {
    std::fputs(("\r\033[?7l" + text + "\033[K\033[?7h").c_str(), stderr);
  }

  std::string Name;
  std::uint64_t Size;
  std::atomic<std::uint64_t> Done = 0;
  std::mutex Mutex;
  std::condition_variable Wake;
  bool Closed = false;
  std::thread Painter{[this] { paint(); }};
};

std::unique_ptr<Progress> followOnTerminal(const std::string &name,
                                           std::uint64_t size) {
  const char *terminal = std::getenv("TERM");
  if (!isatty(STDERR_FILENO) || (terminal && terminal == std::string("dumb")))
    return nullptr;
  return std::make_unique<ProgressBar>(name, size);
}

[[maybe_unused]] const auto Installed = Progress::follow = followOnTerminal;

} // namespace
} // namespace bough::cli
