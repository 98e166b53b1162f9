// bough-cc and bough-c++: Clang, with Bough's options added.

#include "abi/Descriptor.h"
#include "tools/bough-cc/Invocation.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <stdexcept>
#include <unistd.h>

namespace fs = std::filesystem;
using bough::cc::Invocation;
using Command = std::vector<std::string>;

namespace {

void printHelp() {
  std::puts(R"(usage: bough-cc|bough-c++ [BOUGH OPTIONS] [CLANG OPTIONS] FILES

Compiles and links as Clang does, and makes the program record its calls, loop
iterations and CPU time by calling context. Use it as CC and CXX, then run the
program under `bough record`.

  --bough-ignore=FILE  leave out the functions and files that FILE lists, one a
                       line: fun:std::*, fun:parse_*, src:*/vendor/*
  --bough-only=FILE    the same syntax; leave out everything else
  --bough-help         show this
  --bough-mode=MODE    what to measure:)");
  const auto printMode = [](const char *name, const char *help) {
    std::printf("%23s%-10s%s\n", "", name, help);
  };
#define BOUGH_MODE(constant, name, help) printMode(name, help);
#include "abi/Modes.def"
  printMode("off", "nothing, as in a plain build");
  std::puts(
      "\nBOUGH_CLANG names the Clang to run (default: " BOUGH_DEFAULT_CLANG
      ").");
}

void append(Command &command, const Command &more) {
  command.insert(command.end(), more.begin(), more.end());
}

Command compileOptions(const Invocation &invocation) {
  Command options{"--start-no-unused-arguments", "-Xclang", "-mllvm", "-Xclang",
                  "-bough-mode=" + invocation.mode};
  const auto toPass = [&](const std::string &option, const Command &values) {
    for (const std::string &value : values)
      append(options, {"-Xclang", "-mllvm", "-Xclang",
                       option + fs::absolute(value).string()});
  };
  toPass("-bough-ignore=", invocation.ignoreLists);
  toPass("-bough-only=", invocation.onlyLists);
  toPass("-bough-system-folder=", invocation.systemFolders);
  if (invocation.mode == "cost")
    for (const std::string &option : invocation.codeOptions)
      append(options,
             {"-Xclang", "-mllvm", "-Xclang", "-bough-flag=" + option});
  if (invocation.isForExecutable())
    append(options, {"-Xclang", "-mllvm", "-Xclang", "-bough-not-shared"});
  if (invocation.dropsLineTables)
    options.emplace_back("-gline-tables-only");
  append(options, {"-gcolumn-info", "-fdebug-info-for-profiling",
                   "--end-no-unused-arguments"});
  return options;
}

/// These go first, so that a trailing `-x` or `-Bstatic` does not apply to
/// them.
Command linkOptions(const Invocation &invocation, const fs::path &resources) {
  if (invocation.isStatic)
    return {"-Wl,-u," BOUGH_MISS, "-Xlinker", resources / "libbough_rt.a"};
  return {"-Wl,--push-state,--no-as-needed",
          "-Xlinker",
          resources / "libbough_rt.so",
          "-Wl,--pop-state",
          "-Xlinker",
          "-rpath",
          "-Xlinker",
          resources};
}

Command clangCommand(const Invocation &invocation, std::string_view name) {
  const char *clang = std::getenv("BOUGH_CLANG");
  Command command{clang && *clang ? clang : BOUGH_DEFAULT_CLANG};
  if (name.find("++") != std::string_view::npos)
    command.emplace_back("--driver-mode=g++");

  bool instrument = invocation.mode != "off";
  if (instrument && invocation.links() && invocation.isStatic &&
      invocation.omitsDefaultLibraries && !invocation.namesLibc) {
    std::fprintf(stderr,
                 "bough: warning: a static program without libc cannot be "
                 "measured; build all of it with --bough-mode=off\n");
    instrument = false;
  }
  const fs::path resources =
      fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib/bough";
  if (instrument) {
    append(command, {"--config", resources / "compile.cfg"});
    if (invocation.links())
      append(command, linkOptions(invocation, resources));
  }
  // Only inputs may follow "--".
  const Command &given = invocation.arguments;
  const auto inputs = std::ranges::find(given, "--");
  command.insert(command.end(), given.begin(), inputs);
  if (instrument)
    append(command, compileOptions(invocation));
  command.insert(command.end(), inputs, given.end());
  return command;
}

[[noreturn]] void run(Command command) {
  std::vector<char *> arguments;
  for (std::string &word : command)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  throw std::runtime_error("cannot run " + command[0] + ": " +
                           std::strerror(errno) +
                           "; BOUGH_CLANG names the compiler");
}

} // namespace

int main(int argc, char **argv) try {
  const Invocation invocation = bough::cc::parse({argv + 1, argv + argc});
  if (invocation.help) {
    printHelp();
    return std::fflush(stdout) != 0;
  }
  run(clangCommand(invocation, fs::path(argv[0]).filename().native()));
} catch (const std::exception &error) {
  std::fprintf(stderr, "bough: error: %s\n", error.what());
  return 2;
}
