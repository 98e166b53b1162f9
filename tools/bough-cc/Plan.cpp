#include "tools/bough-cc/Plan.h"

#include "tools/bough-cc/Process.h"

#include <iomanip>
#include <sstream>

namespace bough::cc {
namespace {

void readCompileJob(const Words &job, Plan &plan) {
  // A GPU's half of a source has a job of its own, and assembly has no frames.
  if (hasAny(job, {"-fcuda-is-device", "-fopenmp-is-target-device"}) ||
      hasAny(valuesOf(job, {"-x"}), {"assembler-with-cpp"}))
    return;
  const bool isFirst = !plan.compilation;
  Compilation &compilation =
      isFirst ? plan.compilation.emplace() : *plan.compilation;
  const bool emitsIR = hasAny(job, {"-emit-llvm", "-emit-llvm-bc"});
  compilation.generatesCode |= emitsIR || hasAny(job, {"-emit-obj", "-S"});
  // Passes may yet run on IR, as they do under -save-temps.
  compilation.skipsPasses |=
      !emitsIR && hasAny(job, {"-emit-obj", "-S"}) &&
      hasAny(job, {"-disable-llvm-passes", "-disable-llvm-optzns"});
  compilation.printsPreprocessedSource =
      hasAny(job, {"-E"}) && !hasAny(job, {"-P"});
  if (!isFirst)
    return;

  const Words debugInfo = valuesOf(job, {"-debug-info-kind="});
  compilation.hasLineTables =
      !debugInfo.empty() && debugInfo.back() != "line-directives-only";
  compilation.emulatesThreadLocals = hasAny(job, {"-femulated-tls"});
  compilation.systemFolders =
      valuesOf(job, {"-isystem", "-c-isystem", "-cxx-isystem", "-idirafter",
                     "-internal-isystem", "-internal-externc-isystem"});
  compilation.userFolders = valuesOf(job, {"-I", "-iquote"});
  compilation.prefixMaps = valuesOf(job, {"-fdebug-prefix-map="});
  for (const std::string &folder : valuesOf(job, {"-fdebug-compilation-dir="}))
    compilation.folder = folder;
}

/// The linker takes a long option after one dash or two.
Words linkerOptions(const Words &job) {
  Words options;
  for (const std::string &given : job)
    for (const std::string &word : expand(given))
      options.push_back(word.substr(word.starts_with("--")));
  return options;
}

void readLinkJob(const Words &job, Plan &plan) {
  const Words options = linkerOptions(job);
  if (hasAny(options, {"-r", "-i", "-Ur", "-relocatable"}))
    return;
  Link &link = plan.link.emplace();
  link.isShared = hasAny(options, {"-shared", "-Bshareable"});

  // Whether the linker takes archives changes along the command line. A program
  // is static if it does so for libc, or else in the end. A bare image, such as
  // firmware, can take nothing else.
  std::vector<bool> takesArchives{
      hasAny(options, {"-N", "-n", "-omagic", "-nmagic", "-oformat=binary"}) ||
      hasAny(valuesOf(options, {"-oformat"}), {"binary"})};
  for (const std::string &option : options) {
    link.limitsExports |= option.starts_with("-version-script");
    if (isOneOf(option, {"-static", "-Bstatic", "-dn", "-non_shared"}))
      takesArchives.back() = true;
    else if (isOneOf(option, {"-Bdynamic", "-dy", "-call_shared"}))
      takesArchives.back() = false;
    else if (option == "-push-state")
      takesArchives.push_back(takesArchives.back());
    else if (option == "-pop-state" && takesArchives.size() > 1)
      takesArchives.pop_back();
    if (link.hasLibc)
      continue;
    const bool isArchive =
        isOneOf(option, {"-l:libc.a", "libc.a"}) || option.ends_with("/libc.a");
    link.hasLibc = isArchive || isOneOf(option, {"-lc", "-library=c"});
    link.isStatic = !link.isShared && (isArchive || takesArchives.back());
  }
}

/// A job is a line of quoted words, each after a space.
Words takeJob(std::istream &text) {
  Words job;
  while (text.peek() == ' ' && text.get() && text.peek() == '"')
    text >> std::quoted(job.emplace_back());
  return job;
}

} // namespace

Plan askDriver(Words command) {
  command.insert(std::ranges::find(command, "--"), "-###");
  std::istringstream text(outputOf(std::move(command)));
  Plan plan;
  while (text) {
    const Words job = takeJob(text);
    std::string line;
    std::getline(text, line);
    if (job.size() > 1 && job[1] == "-cc1")
      readCompileJob(job, plan);
    else if (job.size() > 1 && job[1] == "-cc1as")
      plan.runsAssembler = true;
    else if (hasAny(job, {"--eh-frame-hdr"})) // Every link for Linux has it.
      readLinkJob(job, plan);
    else if (const auto target = valueOf(line, "Target: "))
      plan.target = *target;
    else if (line.find("clang version ") != line.npos ||
             line.starts_with("InstalledDir: "))
      plan.toolchain += line;
  }
  return plan;
}

} // namespace bough::cc
