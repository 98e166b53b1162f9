// Registers Bough's passes at their places in Clang's pipeline, and under names
// by which `opt -passes=` can run each of them alone.

#include "pass/LoopRequests.h"
#include "pass/Passes.h"
#include "pass/cost/MoveMarks.h"
#include "pass/plain/PlainBuild.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

using namespace llvm;
using namespace bough;

static cl::opt<bough::abi::Mode> mode("bough-mode", cl::desc("What to measure"),
                                      cl::ValuesClass{
#define BOUGH_MODE(constant, name, help)                                       \
  clEnumValN(bough::abi::Mode::constant, name, help),
#include "abi/Modes.def"
                                      });

static void registerPasses(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [&builder, pipeline = std::shared_ptr<Pipeline>()](
          ModulePassManager &passes, OptimizationLevel level) mutable {
        if (!builder.getPassInstrumentationCallbacks())
          return;
        // The pipeline is built again for each copy of the module.
        if (!pipeline)
          pipeline = std::make_shared<Pipeline>(builder, level);
        passes.addPass(PlainBuildPass(pipeline));
      });
  // Later releases of LLVM add an argument to these callbacks.
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level) {
        if (level != OptimizationLevel::O0)
          passes.addPass(MarkPass(mode));
      });
  // At -O0, marking has to wait for a later extension point, because LLVM would
  // overwrite our discriminators right after the start of the pipeline.
  builder.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level, auto...) {
        if (level == OptimizationLevel::O0)
          passes.addPass(MarkPass(mode));
      });
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel) {
        if (mode == bough::abi::Mode::Cost)
          passes.addPass(MoveMarksPass());
        else if (mode != bough::abi::Mode::Lines)
          passes.addPass(ServeLoopRequestsPass());
      });
  builder.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level, auto...) {
        passes.addPass(CountPass(mode, level != OptimizationLevel::O0));
      });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level, auto...) {
        passes.addPass(LowerPass(mode, level));
      });

  builder.registerPipelineParsingCallback(
      [](StringRef name, ModulePassManager &passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (name == "bough-mark")
          passes.addPass(MarkPass(mode));
        else if (name == "bough-move-marks")
          passes.addPass(createModuleToFunctionPassAdaptor(MoveMarksPass()));
        else if (name == "bough-count")
          passes.addPass(CountPass(mode, /*optimize=*/true));
        else if (name == "bough-lower")
          passes.addPass(LowerPass(mode, OptimizationLevel::O2));
        else
          return false;
        return true;
      });
}

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Bough", BOUGH_VERSION, registerPasses};
}
