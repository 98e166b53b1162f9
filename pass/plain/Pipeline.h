// Clang's own pipeline of passes, as far as a plugin can steer it.

#ifndef BOUGH_PASS_PLAIN_PIPELINE_H
#define BOUGH_PASS_PLAIN_PIPELINE_H

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Passes/OptimizationLevel.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace bough {

/// The passes that concern PGO, by the names of their classes.
namespace pgo {
constexpr llvm::StringRef Generate = "PGOInstrumentationGen",
                          Use = "PGOInstrumentationUse",
                          UseSamples = "SampleProfileLoaderPass",
                          Probe = "SampleProfileProbePass";
} // namespace pgo

/// A `Pipeline` has to last as long as the builder's instrumentation does.
class Pipeline {
public:
  /// The builder has to have instrumentation callbacks.
  Pipeline(llvm::PassBuilder &builder, llvm::OptimizationLevel level)
      : builder(builder), optimization(level) {}

  llvm::OptimizationLevel level() const { return optimization; }

  /// The names of the passes that run on `module`, with their options.
  std::string describe(const llvm::Module &module) const;

  /// Runs the whole pipeline on a copy. If `atProfile` is given, stops once a
  /// profile has been applied, and calls it.
  void run(llvm::Module &copy, llvm::ModuleAnalysisManager &analyses,
           llvm::function_ref<void()> atProfile = nullptr);
  bool isRunningOnCopy() const { return onCopy; }

  /// Keeps the pass from running on the original.
  void skip(llvm::StringRef pass);

private:
  llvm::ModulePassManager build(const llvm::Module &module) const;
  void steer();
  bool shouldRun(llvm::StringRef pass) const;

  llvm::PassBuilder &builder;
  llvm::OptimizationLevel optimization;
  llvm::StringSet<> skipped;
  llvm::function_ref<void()> atProfile;
  bool steering = false, onCopy = false, stopped = false;
};

/// While this exists, LLVM treats a profile for PGO as it does without the
/// options in compile.cfg.
class PlainOptions {
public:
  PlainOptions();
  ~PlainOptions();

private:
  llvm::SmallVector<llvm::StringRef, 2> inverted;
};

} // namespace bough

#endif
