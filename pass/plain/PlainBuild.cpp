#include "pass/plain/PlainBuild.h"

#include "pass/Compat.h"
#include "pass/LoopRequests.h"
#include "pass/Marks.h"
#include "pass/Passes.h"
#include "pass/plain/Relay.h"
#include "pass/plain/Weights.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace bough {
namespace {

constexpr StringRef ErrorAttribute = "dontcall-error";

bool mayBeDiagnosedLate(const Function &function) {
  return function.hasFnAttribute("warn-stack-size") ||
         function.hasFnAttribute("dontcall-warn") ||
         function.hasFnAttribute(ErrorAttribute) || hasLoopRequests(function);
}

/// LLVM annotates each function that the profile knows in another shape.
size_t countMismatches(const Module &module) {
  return count_if(module, [](const Function &function) {
    const MDNode *notes = function.getMetadata(LLVMContext::MD_annotation);
    return notes && any_of(notes->operands(), [](const MDOperand &note) {
             return note.equalsStr("instr_prof_hash_mismatch");
           });
  });
}

/// A function with `__attribute__((error))` has no definition as a rule. Where
/// the plain build has proved that it is never called, a call that the marks
/// keep alive must not fail the link.
void removeDisprovedCalls(Module &module, const Module &plain) {
  SmallVector<WeakVH> calls;
  for (Function &function : module) {
    if (!function.isDeclaration() || !function.hasFnAttribute(ErrorAttribute))
      continue;
    if (const Function *twin = plain.getFunction(function.getName());
        twin && !twin->use_empty())
      continue;
    for (Use &use : function.uses())
      if (auto *call = dyn_cast<CallBase>(use.getUser());
          call && call->isCallee(&use))
        calls.emplace_back(call);
  }
  for (Value *value : calls)
    if (auto *call = cast_or_null<CallBase>(value)) {
      IRBuilder<>(call).CreateCall(
          declareIntrinsic(module, Intrinsic::trap, {}));
      changeToUnreachable(call);
    }
}

class PlainBuild {
public:
  PlainBuild(Module &module, ModuleAnalysisManager &analyses,
             Pipeline &pipeline)
      : module(module), analyses(analyses), pipeline(pipeline) {
    if (pipeline.level() != OptimizationLevel::O0)
      passes = pipeline.describe(module);
  }

  /// Returns whether the module may have changed.
  bool run() {
    // Probes would take the discriminators of calls, which name their loops.
    if (runs(pgo::Probe))
      pipeline.skip(pgo::Probe);

    const std::optional<Weights> weights =
        usesProfile() ? readProfile() : std::nullopt;
    // A second use is that of a context-sensitive profile, after inlining.
    const bool needsWhole = any_of(module, mayBeDiagnosedLate) ||
                            (weights && (complained || runs(pgo::Use) > 1));
    if (!needsWhole && !weights)
      return false;

    auto plain = needsWhole ? std::make_unique<Trial>(module) : nullptr;
    Trial *trial = plain.get();
    relayDiagnostics(module.getContext(), std::move(plain), pipeline.level(),
                     /*aboutProfile=*/weights.has_value());
    if (trial)
      optimizePlain(*trial);
    if (weights)
      replaceProfile(*weights);
    if (trial)
      removeDisprovedCalls(module, trial->module());
    return true;
  }

private:
  size_t runs(StringRef pass) const { return StringRef(passes).count(pass); }
  bool usesProfile() const { return runs(pgo::Use) || runs(pgo::UseSamples); }

  void optimizePlain(Trial &trial, function_ref<void()> atProfile = nullptr) {
    std::optional<PlainOptions> options;
    if (usesProfile() || runs(pgo::Generate))
      options.emplace();
    trial.makePlain();
    pipeline.run(trial.module(), analyses, atProfile);
  }

  /// Returns nothing if the profile was made by a build with Bough, which LLVM
  /// can apply as it is.
  std::optional<Weights> readProfile() {
    Trial plain(module);
    plain.listen([this](const DiagnosticInfo &diagnostic) {
      complained |= isAboutProfile(diagnostic);
    });
    Weights weights(module, plain.module());
    size_t mismatches = 0;
    optimizePlain(plain, [&] {
      weights.read(plain.module());
      mismatches = countMismatches(plain.module());
    });
    if (mismatches > 0 && mismatchesWhenMarked() < mismatches)
      return std::nullopt;
    if (complained && runs(pgo::Use) && fitsWithoutLineTables())
      complained = false;
    return weights;
  }

  /// Line tables sway the optimizer now and then, and the build that made the
  /// profile may have had none.
  bool fitsWithoutLineTables() {
    Trial bare(module);
    StripDebugInfo(bare.module());
    bool fits = true;
    bare.listen([&](const DiagnosticInfo &diagnostic) {
      fits &= !isAboutProfile(diagnostic);
    });
    optimizePlain(bare, [] {});
    return fits;
  }

  size_t mismatchesWhenMarked() {
    Trial marked(module);
    size_t mismatches = 0;
    pipeline.run(marked.module(), analyses, [&] {
      mismatches = countMismatches(marked.module());
      setStage(marked.module(), Stage::Lowered);
    });
    return mismatches;
  }

  void replaceProfile(const Weights &weights) {
    weights.apply();
    pipeline.skip(pgo::Use);
    pipeline.skip(pgo::UseSamples);
    // The linker would load the samples once more, by Bough's discriminators.
    for (Function &function : module)
      function.removeFnAttr("use-sample-profile");
  }

  Module &module;
  ModuleAnalysisManager &analyses;
  Pipeline &pipeline;
  std::string passes;
  bool complained = false; ///< Whether the plain build warns of its profile.
};

} // namespace

PreservedAnalyses PlainBuildPass::run(Module &module,
                                      ModuleAnalysisManager &analyses) {
  if (pipeline->isRunningOnCopy() || stageOf(module) != Stage::Untouched ||
      !obstacleToMeasuring(module).empty())
    return PreservedAnalyses::all();
  return PlainBuild(module, analyses, *pipeline).run()
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}

} // namespace bough
