#include "tools/bough-cc/Command.h"

#include "abi/Descriptor.h"
#include "tools/bough-cc/CacheKey.h"
#include "tools/bough-cc/Plan.h"

#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace fs = std::filesystem;

namespace bough::cc {
namespace {

fs::path resources() {
  return fs::canonical("/proc/self/exe").parent_path().parent_path() /
         "lib/bough";
}

/// The folder of the runtime for a target, if Bough has one.
std::optional<fs::path> runtimeFor(const std::string &target) {
  if (!target.ends_with("-linux-gnu") && !target.ends_with("-linux"))
    return std::nullopt;
  std::string machine = target.substr(0, target.find('-'));
  machine = machine == "amd64"   ? "x86_64"
            : machine == "arm64" ? "aarch64"
                                 : machine;
  if (machine == BOUGH_HOST_MACHINE)
    return resources();
  if (fs::exists(resources() / machine / "libbough_rt.so"))
    return resources() / machine;
  return std::nullopt;
}

/// Whether the option changes the generated code without leaving a trace in the
/// IR from which the pass could tell. See pass/cost/Build.h.
bool shapesCodeUnseen(std::string_view option) {
  return isOneOf(option.substr(0, option.find('=')),
                 {"-DNDEBUG", "-D_FORTIFY_SOURCE", "-D_GLIBCXX_ASSERTIONS",
                  "-D_GLIBCXX_DEBUG", "-D_LIBCPP_HARDENING_MODE", "-fsanitize",
                  "-stdlib", "-mtune", "-ftrivial-auto-var-init"}) ||
         isOneOf(option,
                 {"-fno-vectorize", "-fno-tree-vectorize", "-fno-slp-vectorize",
                  "-fno-unroll-loops", "-fno-inline", "-fno-inline-functions",
                  "-fno-exceptions", "-fno-strict-aliasing", "-fno-math-errno",
                  "-fno-optimize-sibling-calls", "-fno-jump-tables", "-fwrapv",
                  "-ftrapv"});
}

/// Picks those options out of a command line. A profile of the cost mode lists
/// them as the user spelt them.
Words optionsThatShapeCode(const Words &spelt) {
  Words found;
  for (size_t index = 0; index < spelt.size(); ++index) {
    const bool isMacro = index > 0 && spelt[index - 1] == "-D";
    if (const std::string option = (isMacro ? "-D" : "") + spelt[index];
        shapesCodeUnseen(option))
      found.push_back(option);
  }
  return found;
}

/// Whether what is compiled without -fPIC is sure to go into an executable.
/// An object that is compiled with -fPIE on request is. But where -fPIE is
/// Clang's default, builds put such objects into libraries too. The plan is the
/// same in both cases, so this looks at the user's words.
bool isForExecutable(const Options &options, const Plan &plan) {
  if (plan.link)
    return !plan.link->isShared && !plan.link->limitsExports;
  return hasAny(options.spelt, {"-fPIE", "-fpie", "-fno-PIE", "-fno-pie",
                                "-fno-PIC", "-fno-pic"}) &&
         !hasAny(options.spelt, {"-shared", "--shared"});
}

/// The options that Bough adds for compiling. They go last on the command line,
/// so that the user's options do not undo them.
Words compileOptions(const Options &options, const Plan &plan,
                     const Compilation &compilation) {
  Words words{"--start-no-unused-arguments"};
  const auto toPass = [&](const std::string &option, const Words &values) {
    for (const std::string &value : values)
      append(words, {"-Xclang", "-mllvm", "-Xclang", option + value});
  };
  toPass("-bough-mode=", {options.mode});
  toPass("-bough-ignore=", options.ignoreLists);
  toPass("-bough-only=", options.onlyLists);
  toPass("-bough-system-folder=", compilation.systemFolders);
  toPass("-bough-user-folder=", compilation.userFolders);
  toPass("-bough-prefix-map=", compilation.prefixMaps);
  if (options.mode == "cost")
    toPass("-bough-flag=", optionsThatShapeCode(options.spelt));
  if (isForExecutable(options, plan))
    toPass("-bough-not-shared", {""});
  if (compilation.emulatesThreadLocals)
    toPass("-bough-emulated-tls", {""});
  if (!compilation.hasLineTables) {
    words.emplace_back("-gline-tables-only");
    // Under -save-temps, the assembler warns of the checksums of DWARF 5.
    if (plan.runsAssembler)
      words.emplace_back("-fdebug-default-version=4");
  }
  if (compilation.printsPreprocessedSource && isRunByCcache())
    append(words, cacheKeyOptions(options, plan, compilation, resources()));
  append(words, {"-gcolumn-info", "-fdebug-info-for-profiling",
                 "--end-no-unused-arguments"});
  return words;
}

/// The options that Bough adds for linking. They go first on the command line,
/// so that a trailing `-x` or `-Bstatic` does not apply to them. They ask for a
/// build ID because readers know a binary by it, and not every Clang adds one.
Words linkOptions(const Link &link, const fs::path &runtime) {
  if (link.isStatic)
    return {"-Wl,--build-id,-u," BOUGH_MISS, "-Xlinker",
            runtime / "libbough_rt.a"};
  return {"-Wl,--build-id,--push-state,-Bdynamic,--no-as-needed",
          "-Xlinker",
          runtime / "libbough_rt.so",
          "-Wl,--pop-state",
          "-Xlinker",
          "-rpath",
          "-Xlinker",
          runtime};
}

/// The warning is no diagnostic of Clang's, so -Werror does not fail on it.
void warn(const std::string &message) {
  std::fprintf(stderr, "bough: warning: %s\n", message.c_str());
}

} // namespace

std::string clang() {
  const char *chosen = std::getenv("BOUGH_CLANG");
  return chosen && *chosen ? chosen : BOUGH_DEFAULT_CLANG;
}

Words clangCommand(std::string_view wrapper, const Options &options) {
  Words command{clang()};
  if (wrapper.find("++") != std::string_view::npos)
    command.emplace_back("--driver-mode=g++");
  Words plain = command;
  append(plain, options.arguments);
  if (options.mode == "off")
    return plain;

  const Plan plan = askDriver(plain);
  const std::optional<fs::path> runtime = runtimeFor(plan.target);
  if (!runtime) {
    if (plan.compilation && plan.compilation->generatesCode)
      warn("this Bough has no runtime for " + plan.target +
           ", so the code is built plain and records nothing");
    return plain;
  }
  if (plan.compilation && plan.compilation->skipsPasses) {
    warn("-disable-llvm-passes keeps Bough from running, so the code is built "
         "plain and records nothing");
    return plain;
  }
  if (plan.link && plan.link->isStatic && !plan.link->hasLibc) {
    warn("a static program without libc cannot be measured; build all of it "
         "with --bough-mode=off");
    return plain;
  }

  if (plan.compilation)
    append(command, {"--config", resources() / "compile.cfg"});
  if (plan.link)
    append(command, linkOptions(*plan.link, *runtime));
  // Only inputs may follow "--".
  const Words &given = options.arguments;
  const auto inputs = std::ranges::find(given, "--");
  command.insert(command.end(), given.begin(), inputs);
  if (plan.compilation)
    append(command, compileOptions(options, plan, *plan.compilation));
  command.insert(command.end(), inputs, given.end());
  return command;
}

} // namespace bough::cc
