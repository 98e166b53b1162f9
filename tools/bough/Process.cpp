#include "Process.h"

#include "bough/Error.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bough::cli {
namespace {

namespace fs = std::filesystem;

std::atomic<pid_t> Child;
std::atomic<bool> Interrupted;

void onStopRequest(int signal, siginfo_t *info, void *) {
  int savedErrno = errno;
  Interrupted = true;
  // A key press goes to the whole foreground group, and so has reached it.
  bool fromKeyboard = info->si_code == SI_KERNEL && signal != SIGHUP;
  if (pid_t child = Child; child != 0 && !fromKeyboard)
    kill(child, signal);
  errno = savedErrno;
}

void outliveStopRequests() {
  for (int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN)
      continue; // As under nohup; the command is to inherit that.
    action.sa_sigaction = onStopRequest;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
  // Were this ignored, there would be no status to wait for.
  std::signal(SIGCHLD, SIG_DFL);
}

std::vector<char *> toPointers(std::span<const std::string> words) {
  std::vector<char *> pointers;
  for (const std::string &word : words)
    pointers.push_back(const_cast<char *>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environmentWith(const Properties &additions) {
  std::vector<std::string> entries;
  for (char **entry = environ; *entry; ++entry)
    if (!additions.contains({*entry, std::strcspn(*entry, "=")}))
      entries.emplace_back(*entry);
  for (const auto &[name, value] : additions)
    entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

template <typename Clock>
std::int64_t nowNanos() {
  return Clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

} // namespace

TemporaryFolder::TemporaryFolder() {
  const char *parent = std::getenv("TMPDIR");
  fs::path base = fs::absolute(parent && *parent ? parent : "/tmp");
  Path = base / "bough-XXXXXX";
  if (!mkdtemp(Path.data()))
    throw Error(fmt::format("cannot make a folder in {}: {}; set TMPDIR",
                            base.string(), std::strerror(errno)));
}

TemporaryFolder::~TemporaryFolder() {
  if (std::error_code ignored; !Keep)
    fs::remove_all(Path, ignored);
}

bool TemporaryFolder::isEmpty() const { return fs::is_empty(Path); }

Run runCommand(std::span<const std::string> command,
               const Properties &environment) {
  Run run;
  run.command.assign(command.begin(), command.end());
  if (char host[256] = ""; gethostname(host, sizeof host - 1) == 0)
    run.host = host;
  std::vector<std::string> entries = environmentWith(environment);
  outliveStopRequests();

  run.startNanos = nowNanos<std::chrono::system_clock>();
  std::int64_t start = nowNanos<std::chrono::steady_clock>();
  pid_t child = 0;
  if (int error = posix_spawnp(&child, command.front().c_str(), nullptr,
                               nullptr, toPointers(command).data(),
                               toPointers(entries).data())) {
    std::error_code ignored;
    bool isHere = command.front().find('/') == std::string::npos &&
                  fs::is_regular_file(command.front(), ignored);
    throw Error(fmt::format("cannot run {}: {}{}", command.front(),
                            std::strerror(error),
                            isHere ? "; try ./" + command.front() : ""));
  }
  Child = child;
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR)
    continue;
  Child = 0;

  run.wallNanos = nowNanos<std::chrono::steady_clock>() - start;
  run.ending = WIFSIGNALED(status) ? Ending::Signalled : Ending::Exited;
  run.status = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  return run;
}

bool wasInterrupted() { return Interrupted; }

int shellStatus(const Run &run) {
  return run.ending == Ending::Signalled ? 128 + run.status : run.status;
}

} // namespace bough::cli
