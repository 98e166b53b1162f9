#include "Engine.h"

#include "Process.h"
#include "Reading.h"
#include "bough/IO.h"
#include "model/Endings.h"
#include "support/RunProperties.h"
#include "support/Text.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fmt/format.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace bough::cli {
namespace {

namespace fs = std::filesystem;

bool canRun(const std::string &program) {
  auto isProgram = [](const fs::path &path) {
    return access(path.c_str(), X_OK) == 0 && !fs::is_directory(path);
  };
  if (program.find('/') != std::string::npos)
    return isProgram(program);
  const char *path = std::getenv("PATH");
  for (std::string_view rest = path ? path : "/bin:/usr/bin"; !rest.empty();)
    if (isProgram(fs::path(takeUntil(rest, ':')) / program))
      return true;
  return false;
}

enum class Reach { Program, Kernel, System };

/// Zero if the kernel lets us sample that much, and otherwise its errno.
int refusalToSample(Reach reach) {
  perf_event_attr event{.type = PERF_TYPE_SOFTWARE,
                        .size = sizeof event,
                        .config = PERF_COUNT_SW_CPU_CLOCK};
  event.disabled = true;
  event.exclude_kernel = reach != Reach::Kernel;
  bool everyProcess = reach == Reach::System;
  long descriptor =
      syscall(SYS_perf_event_open, &event, everyProcess ? -1 : 0,
              everyProcess ? sched_getcpu() : -1, -1, PERF_FLAG_FD_CLOEXEC);
  return descriptor < 0 ? errno : close(descriptor);
}

std::string remedyFor(Reach reach) {
  return fmt::format("`sudo sysctl kernel.perf_event_paranoid={}`",
                     reach == Reach::Program  ? 2
                     : reach == Reach::Kernel ? 1
                                              : 0);
}

/// Valgrind expands `%` in the name of its output.
std::string escapePercent(std::string_view path) {
  std::string escaped;
  for (char c : path)
    escaped.append(c == '%' ? 2 : 1, c);
  return escaped;
}

} // namespace

void Engine::declare(Options &options) {
  options.choice("--engine", {"bough", "perf", "callgrind"}, Name,
                 "perf samples and callgrind counts any program");
  options.each(
      "--engine-option", "OPTION",
      [this](const std::string &option) { ToolOptions.push_back(option); },
      "Pass an option on: --engine-option=--freq=4999");
  options.flag("--whole-system", WholeSystem,
               "With perf, sample all processes while the program runs");
}

void Engine::check(const std::string &program) const {
  if (WholeSystem && Name != "perf")
    throw Error("--whole-system needs --engine perf");
  if (!isExternal() && !ToolOptions.empty())
    throw Error("--engine-option needs --engine perf or callgrind");
  if (!isExternal())
    return;

  if (std::string tool = toolCommand("").front(); !canRun(tool))
    throw Error(fmt::format("--engine {} needs `{}`, which is not on the PATH; "
                            "install it (on Debian: apt install {})",
                            Name, tool, tool == "perf" ? "linux-perf" : tool));
  if (!canRun(program))
    throw Error(
        fmt::format("cannot run {}: there is no such program{}", program,
                    canRun("./" + program) ? "; try ./" + program : ""));
  Reach reach = WholeSystem ? Reach::System : Reach::Program;
  if (int error = Name == "perf" ? refusalToSample(reach) : 0)
    throw Error(fmt::format(
        "the kernel does not let perf sample {}: {}; allow it with {}, give a "
        "container CAP_PERFMON, or use --engine callgrind",
        WholeSystem ? "the whole system" : "a program", std::strerror(error),
        remedyFor(reach)));
}

std::vector<std::string> Engine::toolCommand(const std::string &folder) const {
  // Few programs keep frame pointers, so stacks are unwound from their tables.
  if (Name == "perf")
    return {"perf",
            "record",
            "--quiet",
            "--no-buildid",
            "--no-bpf-event",
            "--event=cpu-clock",
            "--freq=499",
            "--call-graph=dwarf,16384",
            "--output=" + folder + "/perf.data"};
  // A child would inherit its parent's counts, unless those are written first.
  return {"valgrind",
          "--tool=callgrind",
          "--quiet",
          "--vgdb=no",
          "--demangle=no",
          "--separate-recs=1",
          "--trace-children=yes",
          "--dump-before=fork",
          "--callgrind-out-file=" + escapePercent(folder) + "/callgrind.%p"};
}

Run Engine::run(std::span<const std::string> command,
                const std::string &folder) const {
  std::vector<std::string> words = toolCommand(folder);
  if (WholeSystem)
    words.emplace_back("--all-cpus");
  // perf's own fallback still asks for the kernel's frames, and can be refused.
  if (Name == "perf" && refusalToSample(Reach::Kernel) != 0)
    words.insert(words.end(), {"--all-user", "--user-callchains"});
  words.insert(words.end(), ToolOptions.begin(), ToolOptions.end());
  words.emplace_back("--");
  words.insert(words.end(), command.begin(), command.end());

  // If Bough has instrumented the program too, throw its own recording away.
  TemporaryFolder discarded;
  Run run = runCommand(words, {{"BOUGH_OUTPUT", discarded.path()}});
  run.command.assign(command.begin(), command.end());
  run.properties["engine"] = Name;
  return run;
}

Profile Engine::collect(const std::string &folder, const Run &run) const {
  std::vector<std::string> files, empty;
  for (const fs::directory_entry &file : fs::directory_iterator(folder))
    (file.file_size() > 0 ? files : empty).push_back(file.path());
  for (const std::string &file : empty)
    fs::remove(file);
  // With --separate-threads, NAME stays empty, and NAME-01 and so on are
  // written.
  std::erase_if(empty, [&](const std::string &name) {
    return std::ranges::any_of(files, [&](const std::string &file) {
      return file.starts_with(name + '-');
    });
  });
  if (files.empty())
    throw Error(
        fmt::format("{} ({}) left no profile", Name, describeEnding(run)));

  Profile profile = load(files);
  // The files are about to go, so a warning names the tool in their place.
  std::set<std::string> &warnings = profile.metadata().warnings;
  for (const std::string &warning : std::exchange(warnings, {}))
    warnings.insert(warning.starts_with(folder)
                        ? Name +
                              warning.substr(warning.find(':', folder.size()))
                        : warning);
  if (!empty.empty())
    warnings.insert(
        profile.metadata().runs.front().properties[run_property::Incomplete] =
            fmt::format("{} was killed or outlived the command, and is "
                        "missing",
                        empty.size() == 1 ? "a process"
                                          : "more than one process"));
  if (Name == "perf" && refusalToSample(Reach::Kernel) != 0)
    warnings.insert("time in the kernel was not sampled; allow it with " +
                    remedyFor(Reach::Kernel));
  return profile;
}

} // namespace bough::cli
