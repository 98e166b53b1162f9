// bough-cc and bough-c++: Clang, with Bough's options added.
//
// CMake takes "bough-" for the prefix of a toolchain, and looks for the
// compiler's helpers under it. So this program answers to their names too.

#include "tools/bough-cc/Command.h"
#include "tools/bough-cc/Process.h"

#include <cstdio>
#include <filesystem>

namespace fs = std::filesystem;
using namespace bough::cc;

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

/// The path of a tool that belongs with Clang, or only its name if Clang has
/// none.
std::string toolOfClang(const std::string &name) {
  const std::string path = outputOf({clang(), "-print-prog-name=" + name});
  return path.substr(0, path.find('\n'));
}

/// The command for `llvm-ar` or `llvm-ranlib`. If Clang has no such tool, this
/// falls back on `ar` or `ranlib`, as CMake would have done.
Words archiverCommand(const std::string &name, const Words &arguments) {
  const std::string path = toolOfClang(name);
  Words command{path == name ? name.substr(name.find('-') + 1) : path};
  append(command, arguments);
  return command;
}

/// The command for `clang-scan-deps`. That reads a compiler's command after
/// "--" without running it, so the wrapper's options have to be added here.
Words scannerCommand(const std::string &name, const Words &arguments) {
  Words command{toolOfClang(name)};
  auto compiler = std::ranges::find(arguments, "--");
  compiler += compiler != arguments.end();
  command.insert(command.end(), arguments.begin(), compiler);
  if (compiler != arguments.end())
    append(command, clangCommand(fs::path(*compiler).filename().native(),
                                 readOptions({compiler + 1, arguments.end()})));
  return command;
}

} // namespace

int main(int argc, char **argv) try {
  const std::string name = fs::path(argv[0]).filename();
  const Words arguments(argv + 1, argv + argc);
  const std::string tool = valueOf(name, "bough-").value_or("");
  if (isOneOf(tool, {"llvm-ar", "llvm-ranlib"}))
    become(archiverCommand(tool, arguments));
  if (tool == "clang-scan-deps")
    become(scannerCommand(tool, arguments));

  const Options options = readOptions(arguments);
  if (options.help) {
    printHelp();
    return std::fflush(stdout) != 0;
  }
  become(clangCommand(name, options));
} catch (const std::exception &error) {
  std::fprintf(stderr, "bough: error: %s\n", error.what());
  return 2;
}
