#include "pass/plain/Trial.h"

#include "pass/Compat.h"
#include "pass/Marks.h"
#include "pass/Regions.h"
#include "pass/Selection.h"
#include "pass/cost/MachineCode.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace bough {

Trial::Trial(const Module &original) {
  const LLVMContext &host = original.getContext();
  context.setMisExpectWarningRequested(host.getMisExpectWarningRequested());
  context.setDiagnosticsMisExpectTolerance(
      host.getDiagnosticsMisExpectTolerance());
  listen([](const DiagnosticInfo &) {});

  // The order of uses sways the optimizer. Only bitcode keeps it.
  SmallString<0> bitcode;
  raw_svector_ostream stream(bitcode);
  WriteBitcodeToFile(original, stream, /*ShouldPreserveUseListOrder=*/true);
  copy = cantFail(parseBitcodeFile(
      MemoryBufferRef(bitcode, original.getModuleIdentifier()), context));
}

void Trial::listen(Listener listener) {
  struct Handler : DiagnosticHandler {
    explicit Handler(Listener listener) : listener(std::move(listener)) {}
    bool handleDiagnostics(const DiagnosticInfo &diagnostic) override {
      listener(diagnostic);
      return true;
    }
    Listener listener;
  };
  context.setDiagnosticHandler(std::make_unique<Handler>(std::move(listener)));
}

void Trial::makePlain() {
  for (Function &function : *copy) {
    if (function.isDeclaration())
      continue;
    takeEntryHook(function);
    Regions::removeCalls(function);
  }
  setStage(*copy, Stage::Lowered);
}

void Trial::generateCode(OptimizationLevel level) {
  const auto target =
      targetFor(*copy, *CodeGenOpt::getLevel(level.getSpeedupLevel()));
  if (!target)
    return;
  raw_null_ostream nowhere;
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(tripleOf(*copy)));
  passes.add(
      createTargetTransformInfoWrapperPass(target->getTargetIRAnalysis()));
  const bool failed = target->addPassesToEmitFile(passes, nowhere, nullptr,
                                                  CodeGenFileType::Null);
  if (!failed)
    passes.run(*copy);
}

} // namespace bough
