#include "pass/cost/Build.h"

#include "pass/Compat.h"
#include "pass/Host.h"
#include "pass/Target.h"

#include "llvm-c/Core.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/Passes/OptimizationLevel.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace bough {
namespace {

cl::list<std::string>
    givenFlags("bough-flag", cl::Hidden,
               cl::desc("An option that shapes code but leaves no trace"));

using Flags = std::set<std::string>;

std::string levelFlag(OptimizationLevel level) {
  if (level.isOptimizingForSize())
    return level == OptimizationLevel::Os ? "-Os" : "-Oz";
  return formatv("-O{0}", level.getSpeedupLevel());
}

Flags flagsOf(const Function &function) {
  Flags flags;
  Target::of(*function.getParent())->addFlags(function, flags);
  const auto is = [&](StringRef attribute, StringRef value) {
    return function.getFnAttribute(attribute).getValueAsString() == value;
  };
  if (is("no-nans-fp-math", "true") && is("no-signed-zeros-fp-math", "true"))
    flags.insert("-ffast-math");
  if (is("frame-pointer", "all") && !function.hasOptNone())
    flags.insert("-fno-omit-frame-pointer");
  if (function.hasFnAttribute("no-builtins"))
    flags.insert("-fno-builtin");
  for (const auto &[attribute, flag] :
       {std::pair(Attribute::StackProtect, "-fstack-protector"),
        {Attribute::StackProtectStrong, "-fstack-protector-strong"},
        {Attribute::StackProtectReq, "-fstack-protector-all"}})
    if (function.hasFnAttribute(attribute))
      flags.insert(flag);
  return flags;
}

/// What only some functions have comes from attributes in the source.
Flags flagsOfMostFunctions(const Module &module) {
  StringMap<unsigned> votes;
  unsigned functions = 0;
  for (const Function &function : module) {
    if (function.isDeclaration())
      continue;
    ++functions;
    for (const std::string &flag : flagsOf(function))
      ++votes[flag];
  }
  Flags flags;
  for (const auto &[flag, count] : votes)
    if (2 * count > functions)
      flags.insert(flag.str());
  return flags;
}

} // namespace

Build describeBuild(const Module &module, OptimizationLevel level) {
  Flags flags = flagsOfMostFunctions(module);
  flags.insert(givenFlags.begin(), givenFlags.end());
  flags.insert(levelFlag(level));
  if (module.getPICLevel() == PICLevel::NotPIC)
    flags.insert("-fno-pic");
  else if (module.getPIELevel() == PIELevel::Default)
    flags.insert("-fPIC");
  if (isForLinkTimeOptimization(module))
    flags.insert(isForThinLto(module) ? "-flto=thin" : "-flto");
  if (module.getProfileSummary(/*IsCS=*/false))
    flags.insert("-fprofile-use");

  unsigned major = 0, minor = 0, patch = 0;
  LLVMGetVersion(&major, &minor, &patch);
  return {formatv("clang {0}.{1}.{2}", major, minor, patch), flags};
}

} // namespace bough
