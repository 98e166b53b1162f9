#include "Process.h"

#include "support/Subprocess.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fmt/format.h>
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
  // A signal from the keyboard goes to the whole foreground group, so the
  // command has already got it.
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
  // If SIGCHLD were ignored, the kernel would discard the command's exit
  // status.
  std::signal(SIGCHLD, SIG_DFL);
}

Subprocess start(std::span<const std::string> command,
                 const Properties &environment) try {
  return {command, {.environment = environment}};
} catch (const SpawnError &error) {
  const std::string &program = command.front();
  std::error_code ignored;
  bool isHere = program.find('/') == std::string::npos &&
                fs::is_regular_file(program, ignored);
  throw Error(error.what() + (isHere ? "; try ./" + program : ""));
}

template <typename Clock>
std::int64_t nowNanos() {
  return Clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

} // namespace

TemporaryFolder::TemporaryFolder(std::string_view prefix) {
  const char *parent = std::getenv("TMPDIR");
  fs::path base = fs::absolute(parent && *parent ? parent : "/tmp");
  Path = base / fmt::format("{}{}", prefix, Template);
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
  outliveStopRequests();

  run.startNanos = nowNanos<std::chrono::system_clock>();
  std::int64_t began = nowNanos<std::chrono::steady_clock>();
  Subprocess child = start(command, environment);
  Child = child.pid();
  int status = child.wait();
  Child = 0;

  run.wallNanos = nowNanos<std::chrono::steady_clock>() - began;
  run.ending = WIFSIGNALED(status) ? Ending::Signalled : Ending::Exited;
  run.status = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  return run;
}

bool wasInterrupted() { return Interrupted; }

int shellStatus(const Run &run) {
  return run.ending == Ending::Signalled ? 128 + run.status : run.status;
}

} // namespace bough::cli
