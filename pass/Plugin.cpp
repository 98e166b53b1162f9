#include "pass/Mode.h"
#include "pass/Passes.h"
#include "pass/cost/MoveMarks.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

using namespace llvm;
using namespace bough;

static cl::opt<bough::abi::Mode> modeOption(
    "bough-mode", cl::desc("What to measure besides calls and loops"),
    cl::values(clEnumValN(bough::abi::Mode::Contexts, "contexts", "Nothing"),
               clEnumValN(bough::abi::Mode::Timed, "timed",
                          "Wall time of calls"),
               clEnumValN(bough::abi::Mode::Lines, "lines", "Counts of lines"),
               clEnumValN(bough::abi::Mode::Sharing, "sharing",
                          "Data that threads share"),
               clEnumValN(bough::abi::Mode::Cost, "cost",
                          "Instructions of the plain build")));

bough::abi::Mode bough::mode() { return modeOption; }

static void registerPasses(PassBuilder &builder) {
  // Later releases of LLVM add an argument to these callbacks.
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level) {
        if (level != OptimizationLevel::O0)
          passes.addPass(MarkPass());
      });
  // At -O0, LLVM would overwrite the discriminators right after the start.
  builder.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level, auto...) {
        if (level == OptimizationLevel::O0)
          passes.addPass(MarkPass());
      });
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel) {
        if (mode() == bough::abi::Mode::Cost)
          passes.addPass(MoveMarksPass());
      });
  builder.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level, auto...) {
        passes.addPass(CountPass(level != OptimizationLevel::O0));
      });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level, auto...) {
        passes.addPass(LowerPass(level));
      });

  builder.registerPipelineParsingCallback(
      [](StringRef name, ModulePassManager &passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (name == "bough-mark")
          passes.addPass(MarkPass());
        else if (name == "bough-move-marks")
          passes.addPass(createModuleToFunctionPassAdaptor(MoveMarksPass()));
        else if (name == "bough-count")
          passes.addPass(CountPass(true));
        else if (name == "bough-lower")
          passes.addPass(LowerPass(OptimizationLevel::O2));
        else
          return false;
        return true;
      });
}

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Bough", BOUGH_VERSION, registerPasses};
}
