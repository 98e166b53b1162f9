#include "pass/Selection.h"

#include "pass/Diagnostics.h"
#include "pass/Structors.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SpecialCaseList.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace bough {
namespace {

cl::list<std::string> ignoreLists("bough-ignore",
                                  cl::desc("A list of what to leave out"));
cl::list<std::string>
    onlyLists("bough-only", cl::desc("A list of all that is to be measured"));
cl::opt<bool> entryHookTells(
    "bough-entry-hook-tells",
    cl::desc("-finstrument-function-entry-bare is on only to reveal "
             "no_instrument_function"));

std::unique_ptr<SpecialCaseList>
readLists(const std::vector<std::string> &paths, LLVMContext &context) {
  if (paths.empty())
    return nullptr;
  std::string error;
  auto list = SpecialCaseList::create(paths, *vfs::getRealFileSystem(), error);
  if (!list)
    diagnose(context, DS_Error, error);
  return list;
}

/// The parts of a C++ name. They are empty for any other.
class DemangledName {
public:
  explicit DemangledName(StringRef mangled)
      : mangled(mangled),
        valid(mangled.starts_with("_Z") &&
              !parser.partialDemangle(this->mangled.c_str()) &&
              parser.isFunction()) {}

  /// Has no return type and no parameters.
  std::string qualified() const { return part(&Parser::getFunctionName); }
  std::string parameters() const {
    return part(&Parser::getFunctionParameters);
  }
  bool isLambda() const {
    const std::string scope = part(&Parser::getFunctionDeclContextName);
    return part(&Parser::getFunctionBaseName) == "operator()" &&
           (StringRef(scope).contains("$_") ||
            StringRef(scope).contains("'lambda"));
  }

private:
  using Parser = ItaniumPartialDemangler;

  std::string part(char *(Parser::*get)(char *, size_t *) const) const {
    char *text = valid ? (parser.*get)(nullptr, nullptr) : nullptr;
    std::string result = text ? text : "";
    std::free(text);
    return result;
  }

  std::string mangled;
  Parser parser;
  bool valid;
};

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

/// `no_instrument_function` leaves no trace in the IR, except that Clang does
/// not ask for an entry hook. Removes the request, and returns whether there
/// was one.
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
  // Nor does Clang ask for a hook in a lambda at namespace scope.
  return !hook.empty() || DemangledName(function.getName()).isLambda();
}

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

Selection::Selection(Module &module)
    : ignored(readLists(ignoreLists, module.getContext())),
      only(readLists(onlyLists, module.getContext())), files(module) {
  isolateResolvers(module, resolverCode);
}

Selection::~Selection() = default;

bool Selection::matches(const SpecialCaseList &list, const Function &function) {
  const auto has = [&](StringRef prefix, StringRef text) {
    return !text.empty() && list.inSection("bough", prefix, text);
  };
  const DIFile *file = function.getSubprogram()->getFile();
  if (file &&
      (has("src", file->getFilename()) || has("src", files[file].path) ||
       has("src", files[file].pathOnDisk) ||
       has("src", sys::path::remove_leading_dotslash(file->getFilename()))))
    return true;
  // Return types are left out: `fun:std::*` must not match `std::string
  // f<int>()`.
  const DemangledName name(function.getName());
  const std::string qualified = name.qualified();
  return has("fun", function.getName()) || has("fun", qualified) ||
         has("fun", qualified + name.parameters());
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
  if (ignored && matches(*ignored, function))
    return skip("--bough-ignore lists it");
  if (only && !matches(*only, function))
    return skip("--bough-only does not list it");
  // Such a body is counted where it is inlined. The real one of a system header
  // is in an uninstrumented library, so its count would depend on the inliner.
  return !function.hasAvailableExternallyLinkage() ||
         !files[subprogram->getFile()].system;
}

} // namespace bough
