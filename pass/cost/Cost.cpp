#include "pass/cost/Cost.h"

#include "pass/Diagnostics.h"
#include "pass/Marks.h"
#include "pass/Promote.h"
#include "pass/cost/LibraryCalls.h"
#include "pass/cost/Pipelines.h"
#include "pass/cost/PlainCopy.h"
#include "pass/cost/Routes.h"
#include "pass/cost/Table.h"

#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/LLVMRemarkStreamer.h"
#include "llvm/Target/TargetMachine.h"

#include <deque>

using namespace llvm;

namespace bough {
namespace {

/// Suppresses LLVM's diagnostics and remarks while the plain copy is compiled.
/// The user will get them for the original, and should not see them twice.
class Silence {
public:
  explicit Silence(LLVMContext &context)
      : context(context), handler(context.getDiagnosticHandler()),
        hadRemarks(context.getLLVMRemarkStreamer()) {
    struct Ignore : DiagnosticHandler {
      bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
    };
    context.setDiagnosticHandler(std::make_unique<Ignore>());
    context.setLLVMRemarkStreamer(nullptr);
  }

  ~Silence() {
    context.setDiagnosticHandler(std::move(handler));
    if (hadRemarks)
      context.setLLVMRemarkStreamer(std::make_unique<LLVMRemarkStreamer>(
          *context.getMainRemarkStreamer()));
  }

private:
  LLVMContext &context;
  std::unique_ptr<DiagnosticHandler> handler;
  bool hadRemarks;
};

CodeGenOptLevel codeGenLevel(OptimizationLevel level) {
  return *CodeGenOpt::getLevel(level.getSpeedupLevel());
}

/// Charges the machine code and the library calls of one function to its flows,
/// and inserts the increments that are needed to know those flows.
CostPlan plan(FlowGraph &graph, const MachineCode &code) {
  CostPlan plan;
  const auto charge = [&](FlowId flow, const Work &work, double times) {
    plan.charges.push_back(
        {flow, work.location, work.callee, times * work.price});
  };
  for (const auto &[flow, visits] : routeFlows(graph, code))
    for (const auto &[stretch, times] : visits)
      for (const Work &work : code.stretches[stretch].work)
        charge(flow, work, times);

  SmallVector<CallBase *> calls;
  for (const auto [id, block] : drop_begin(enumerate(graph.blocks()))) {
    for (Instruction &instruction : *block) {
      if (auto *call = dyn_cast<CallBase>(&instruction)) {
        calls.push_back(call);
        if (const auto work = priceOfConstants(*call))
          charge(id, *work, 1);
      }
    }
  }

  plan.derivations = graph.count(to_vector(map_range(
      plan.charges, [](const CostPlan::Charge &own) { return own.flow; })));
  FlowId next = graph.flowCount();
  for (CallBase *call : calls) {
    for (const auto &[counter, work] : meterCall(*call)) {
      plan.derivations.push_back({next, counter});
      charge(next++, work, 1);
    }
  }
  return plan;
}

} // namespace

Costs::Costs(Module &module, FunctionAnalysisManager &analyses,
             OptimizationLevel level)
    : build(describeBuild(module, level)) {
  const auto target = targetFor(module, codeGenLevel(level));
  if (!target) {
    diagnose(module.getContext(), DS_Error,
             "the cost mode needs a code generator for the target");
    return;
  }

  if (optimizeAheadOfLinker(module, *target, level, build))
    analyses.clear();

  struct Counted {
    Function &function;
    FlowGraph graph;
    const Function *twin = nullptr;
  };
  std::deque<Counted> counted;
  DenseMap<const Function *, MachineCode> code;
  const bool optimize = level != OptimizationLevel::O0;
  {
    const Silence silence(module.getContext());
    PlainCopy copy(module);
    for (Function &function : make_filter_range(module, hasIncrements)) {
      counted.push_back({function, FlowGraph(function, analyses)});
      counted.back().twin = copy.follow(counted.back().graph);
    }
    copy.clean(*target);
    code = generateCode(copy, *target);
  }

  for (auto &[function, graph, twin] : counted) {
    plans[&function] = plan(graph, code[twin]);
    analyses.invalidate(function, PreservedAnalyses::none());
    if (optimize && !function.hasOptNone())
      promoteCounters(function, analyses, abi::Mode::Cost);
  }
}

void Costs::describe(const Function &function,
                     DescriptorBuilder &descriptor) const {
  const auto found = plans.find(&function);
  addCostTable(descriptor, found == plans.end() ? CostPlan() : found->second,
               build);
}

} // namespace bough
