#include "pass/Selection.h"

#include "pass/Diagnostics.h"
#include "pass/ListFile.h"
#include "pass/Spellings.h"
#include "pass/Structors.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace bough {
namespace {

cl::list<std::string> ignoreLists("bough-ignore",
                                  cl::desc("A list of what to leave out"));
cl::list<std::string>
    onlyLists("bough-only", cl::desc("A list of all that is to be measured"));
cl::opt<bool> entryHookTells(
    "bough-entry-hook-tells", cl::Hidden,
    cl::desc("-finstrument-function-entry-bare is on only to reveal "
             "no_instrument_function"));

std::optional<FunctionList> readLists(const std::vector<std::string> &paths,
                                      LLVMContext &context) {
  if (paths.empty())
    return std::nullopt;
  FunctionList list;
  for (const std::string &path : paths)
    if (Error error = readList(path, list))
      diagnose(context, DS_Error, toString(std::move(error)));
  return list;
}

/// Whether the compiler made the function up, only to call others.
bool isGlue(const Function &function) {
  const StringRef name = function.getName();
  for (StringRef prefix :
       {"_ZTh", "_ZTv", "_ZTc", "_ZTW", "_ZTH", "_GLOBAL__", "__cxx_global_",
        "__tls_init", "__clang_call_terminate", ".omp.reduction"})
    if (name.starts_with(prefix))
      return true;
  if (name.contains("__await_suspend_wrapper") ||
      isForwardingStructor(function))
    return true;
  // Under -g an OpenMP region is outlined twice, once as a wrapper.
  return name.contains(".omp_outlined") && !name.contains("_debug__") &&
         any_of(instructions(function), [](const Instruction &instruction) {
           const auto *call = dyn_cast<CallBase>(&instruction);
           return call && call->getCalledOperand()->getName().contains(
                              ".omp_outlined_debug__");
         });
}

/// Adds to `isolated` each ifunc resolver, and a private copy of every function
/// that one calls. The originals can then be instrumented as usual.
void isolateResolvers(Module &module,
                      SmallPtrSetImpl<const Function *> &isolated) {
  SmallVector<Function *> pending;
  for (GlobalIFunc &ifunc : module.ifuncs())
    if (Function *resolver = ifunc.getResolverFunction();
        resolver && isolated.insert(resolver).second)
      pending.push_back(resolver);

  DenseMap<Function *, Function *> copies;
  while (!pending.empty()) {
    for (Instruction &instruction : instructions(pending.pop_back_val())) {
      auto *call = dyn_cast<CallBase>(&instruction);
      Function *callee = call ? call->getCalledFunction() : nullptr;
      if (!callee || callee->isDeclaration() || isolated.contains(callee))
        continue;
      Function *&copy = copies[callee];
      if (!copy) {
        ValueToValueMapTy values;
        copy = CloneFunction(callee, values);
        copy->setLinkage(GlobalValue::InternalLinkage);
        copy->setComdat(nullptr);
        stripDebugInfo(*copy);
        isolated.insert(copy);
        pending.push_back(copy);
      }
      call->setCalledFunction(copy);
    }
  }
}

} // namespace

bool takeEntryHook(Function &function) {
  constexpr StringRef Entry = "instrument-function-entry-inlined";
  if (!entryHookTells)
    return true;
  const StringRef hook = function.getFnAttribute(Entry).getValueAsString();
  if (hook == "__cyg_profile_func_enter_bare") {
    function.removeFnAttr(Entry);
    // The user's own -finstrument-functions-after-inlining was overridden.
    if (function.hasFnAttribute("instrument-function-exit-inlined"))
      function.addFnAttr(Entry, "__cyg_profile_func_enter");
  }
  // Clang also asks for no hook in a lambda at namespace scope, so a missing
  // hook says nothing about a lambda.
  return !hook.empty() || isLambda(function);
}

Selection::Selection(Module &module)
    : ignored(readLists(ignoreLists, module.getContext())),
      only(readLists(onlyLists, module.getContext())), files(module) {
  isolateResolvers(module, resolverCode);
}

bool Selection::select(Function &function) {
  const bool wanted = takeEntryHook(function);
  const DISubprogram *subprogram = function.getSubprogram();
  if (!subprogram || isGlue(function))
    return false;

  const auto skip = [&](StringRef reason) {
    OptimizationRemarkEmitter(&function).emit([&] {
      return OptimizationRemarkMissed("bough", "Skipped", &function)
             << "not measured: " << reason;
    });
    return false;
  };
  if (function.hasFnAttribute(Attribute::Naked))
    return skip("it is naked");
  if (!wanted)
    return skip("it is no_instrument_function");
  if (resolverCode.contains(&function))
    return skip("it resolves an ifunc");
  const SourceFile &file = files[subprogram->getFile()];
  if (ignored && ignored->contains(function, file))
    return skip("--bough-ignore lists it");
  if (only && !only->contains(function, file))
    return skip("--bough-only does not list it");
  // An `available_externally` body is counted only where it is inlined. If it
  // comes from a system header, the real function is in an uninstrumented
  // library, and the count would depend on the inliner. So leave it out.
  return !function.hasAvailableExternallyLinkage() || !file.system;
}

} // namespace bough
