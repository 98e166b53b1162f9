#include "pass/cost/Pipelines.h"

#include "pass/cost/Build.h"

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace bough {
namespace {

constexpr StringRef Combine = "instcombine<no-verify-fixpoint>";
/// With the options that it has near the end of LLVM's own pipeline.
constexpr StringRef SimplifyFlow =
    "simplifycfg<switch-range-to-icmp;switch-to-lookup;no-keep-loops;"
    "hoist-common-insts;sink-common-insts>";

void run(Module &module, TargetMachine &target, const std::string &pipeline) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder(&target);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

} // namespace

bool optimizeAheadOfLinker(Module &module, TargetMachine &target,
                           OptimizationLevel level, const Build &build) {
  if (!build.has("-flto=thin") || level.getSpeedupLevel() < 2)
    return false;
  const auto unless = [&](StringRef flag, std::string pass) {
    return build.has(flag) || level == OptimizationLevel::Oz ? "no-op-function"
                                                             : pass;
  };
  run(module, target,
      formatv("function(loop(loop-rotate,loop-deletion),{2},{0},{1},{3},"
              "vector-combine,{0},{4},{0},loop-mssa(licm),instsimplify,"
              "div-rem-pairs,simplifycfg)",
              Combine, SimplifyFlow, unless("-fno-vectorize", "loop-vectorize"),
              unless("-fno-slp-vectorize", "slp-vectorizer"),
              unless("-fno-unroll-loops",
                     formatv("loop-unroll<O{0}>", level.getSpeedupLevel()))));
  return true;
}

void catchUp(Module &copy, TargetMachine &target) {
  // Before ThinLTO, some intrinsics of coroutines may still be there.
  std::string pipeline = "coro-cleanup";
  // These drop the sums that loops kept in registers, and turn branches and
  // calls into selects, tables and jumps.
  if (target.getOptLevel() != CodeGenOptLevel::None)
    pipeline += formatv(
        ",function(adce,{0},{1},tailcallelim),rel-lookup-table-converter",
        SimplifyFlow, Combine);
  run(copy, target, pipeline);
}

} // namespace bough
