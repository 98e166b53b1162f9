#include "pass/plain/Pipeline.h"

#include "pass/Host.h"

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace bough {
namespace {

cl::opt<bool> *findFlag(StringRef name) {
  return static_cast<cl::opt<bool> *>(cl::getRegisteredOptions().lookup(name));
}

} // namespace

ModulePassManager Pipeline::build(const Module &module) const {
  if (optimization == OptimizationLevel::O0)
    return builder.buildO0DefaultPipeline(optimization);
  if (!isForLinkTimeOptimization(module))
    return builder.buildPerModuleDefaultPipeline(optimization);
  return isForThinLto(module)
             ? builder.buildThinLTOPreLinkDefaultPipeline(optimization)
             : builder.buildLTOPreLinkDefaultPipeline(optimization);
}

std::string Pipeline::describe(const Module &module) const {
  std::string text;
  raw_string_ostream stream(text);
  build(module).printPipeline(stream, [](StringRef name) { return name; });
  return text;
}

void Pipeline::run(Module &copy, ModuleAnalysisManager &analyses,
                   function_ref<void()> callback) {
  steer();
  const SaveAndRestore running(onCopy, true), stopping(stopped, false);
  const SaveAndRestore calling(atProfile, callback);
  // Clang has set these managers up, with its vector library for one. They keep
  // results by address, so none may pass from one module to the other.
  analyses.clear();
  build(copy).run(copy, analyses);
  analyses.clear();
}

void Pipeline::skip(StringRef pass) {
  steer();
  skipped.insert(pass);
}

/// Registers the callbacks through which passes are skipped. They slow every
/// pass down a little, so this is put off until one is needed, and most builds
/// never get here.
void Pipeline::steer() {
  if (std::exchange(steering, true))
    return;
  PassInstrumentationCallbacks &callbacks =
      *builder.getPassInstrumentationCallbacks();
  callbacks.registerShouldRunOptionalPassCallback(
      [this](StringRef pass, auto &&) { return shouldRun(pass); });
  callbacks.registerAfterPassCallback([this](StringRef pass, auto &&...) {
    if (atProfile && (pass == pgo::Use || pass == pgo::UseSamples)) {
      atProfile();
      stopped = true;
    }
  });
}

bool Pipeline::shouldRun(StringRef pass) const {
  if (!onCopy)
    return !skipped.contains(pass);
  // At -O0 these come before all plugins, so the copy has been through them.
  return !stopped &&
         !(optimization == OptimizationLevel::O0 &&
           is_contained({pgo::Generate, pgo::Use, pgo::Probe}, pass));
}

PlainOptions::PlainOptions() {
  for (const StringRef name :
       {"no-discriminators", "enable-npm-pgo-inline-deferral"})
    if (cl::opt<bool> *flag = findFlag(name);
        flag && flag->getValue() != flag->getDefault().getValue()) {
      flag->setValue(!flag->getValue());
      inverted.push_back(name);
    }
}

PlainOptions::~PlainOptions() {
  for (const StringRef name : inverted)
    findFlag(name)->setValue(!findFlag(name)->getValue());
}

} // namespace bough
