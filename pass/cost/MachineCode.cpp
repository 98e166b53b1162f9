#include "pass/cost/MachineCode.h"

#include "pass/Compat.h"
#include "pass/Descriptors.h"
#include "pass/Target.h"
#include "pass/cost/PlainCopy.h"
#include "pass/cost/Prices.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetLoweringObjectFile.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace bough {
namespace {

/// Runs a callback on each machine function, at its place in the pipeline.
class Step : public MachineFunctionPass {
public:
  explicit Step(std::function<void(MachineFunction &)> action)
      : MachineFunctionPass(identity), action(std::move(action)) {}

  StringRef getPassName() const override { return "Bough: label blocks"; }

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &function) override {
    action(function);
    return true;
  }

private:
  static inline char identity;
  std::function<void(MachineFunction &)> action;
};

/// Puts a debug label at the start of a machine block. The label's line number
/// carries the `BlockId`.
void addLabel(MachineBasicBlock &block, BlockId id) {
  MachineFunction &function = *block.getParent();
  DISubprogram *scope = function.getFunction().getSubprogram();
  BuildMI(block, block.SkipPHIsAndLabels(block.begin()),
          DILocation::get(scope->getContext(), id, 0, scope),
          function.getSubtarget().getInstrInfo()->get(TargetOpcode::DBG_LABEL))
      .addMetadata(debugLabel(*scope, id));
}

void labelBlocks(MachineFunction &function, const PlainCopy &copy) {
  SmallPtrSet<const BasicBlock *, 32> seen;
  for (MachineBasicBlock &block : function)
    if (const auto id = copy.numberOf(block.getBasicBlock());
        id && seen.insert(block.getBasicBlock()).second)
      addLabel(block, *id);
}

auto labelsIn(MachineBasicBlock &block) {
  return make_filter_range(block, std::mem_fn(&MachineInstr::isDebugLabel));
}

/// If-conversion moves the arms of a branch into the block before them, where
/// they run whichever way the original goes. So they lose their labels, and
/// their work becomes that block's.
class SpeculatedLabels {
public:
  void notePlaces(MachineFunction &function) {
    places.clear();
    blockCount = function.getNumBlockIDs();
    for (MachineBasicBlock &block : function)
      for (const MachineInstr &label : labelsIn(block))
        places[&label] = block.getNumber();
  }

  /// A label in a new block has only been split off from its old one.
  void dropMoved(MachineFunction &function) const {
    for (MachineBasicBlock &block : function)
      if (block.getNumber() < blockCount)
        for (MachineInstr &label : make_early_inc_range(labelsIn(block)))
          if (places.lookup(&label) != block.getNumber())
            label.eraseFromParent();
  }

private:
  DenseMap<const MachineInstr *, int> places;
  int blockCount = 0;
};

/// A block that tails were copied into has several labels. Register allocation
/// takes labels out, and may put those that stood together back in another
/// order. So the column of each notes its place.
void noteOrderOfLabels(MachineFunction &function) {
  for (MachineBasicBlock &block : function) {
    unsigned place = 0;
    for (MachineInstr &label : labelsIn(block)) {
      const DILocation *location = label.getDebugLoc();
      label.setDebugLoc(DILocation::get(location->getContext(),
                                        location->getLine(), ++place,
                                        location->getScope()));
    }
  }
}

void restoreOrderOfLabels(MachineFunction &function) {
  for (MachineBasicBlock &block : function) {
    SmallVector<const DILocation *> locations;
    for (const MachineInstr &label : labelsIn(block))
      locations.push_back(label.getDebugLoc());
    stable_sort(locations, [](const DILocation *left, const DILocation *right) {
      return left->getColumn() < right->getColumn();
    });
    for (const auto [label, location] : zip(labelsIn(block), locations))
      label.setDebugLoc(location);
  }
}

/// A hash of the block's instructions other than branches, if it has any.
std::optional<size_t> hashOf(const MachineBasicBlock &block) {
  std::optional<size_t> hash;
  for (const MachineInstr &instruction : block) {
    if (instruction.isMetaInstruction() || instruction.isBranch())
      continue;
    hash = hash_combine(hash.value_or(0), instruction.getOpcode());
    for (const MachineOperand &operand : instruction.explicit_operands())
      hash = hash_combine(*hash, operand);
  }
  return hash;
}

/// Branch folding hoists what both sides of a branch begin with, and would take
/// their labels along. So those are lifted while it runs.
class LiftedLabels {
public:
  explicit LiftedLabels(const PlainCopy &copy) : copy(copy) {}

  void lift(MachineFunction &function, MachineCode &code) {
    labels.clear();
    for (MachineBasicBlock &block : drop_begin(function)) {
      const auto id = copy.numberOf(block.getBasicBlock());
      const auto first =
          find_if(block, std::mem_fn(&MachineInstr::isDebugLabel));
      if (first == block.end() || first->getDebugLoc().getLine() != id)
        continue;
      labels.insert({&block, *id});
      first->eraseFromParent();
      if (const auto hash = hashOf(block))
        code.hashes[*id] = *hash;
    }
  }

  void restore(MachineFunction &function) const {
    for (MachineBasicBlock &block : function)
      if (const auto id = copy.numberOf(block.getBasicBlock());
          id && labels.contains({&block, *id}))
        addLabel(block, *id);
  }

private:
  const PlainCopy &copy;
  /// A new block may take the address of one that is gone, but not its number.
  DenseSet<std::pair<const MachineBasicBlock *, BlockId>> labels;
};

/// The function outside the module that a call goes to, if it names one.
StringRef externalCallee(const MachineInstr &call) {
  for (const MachineOperand &operand : call.operands()) {
    if (operand.isSymbol())
      return operand.getSymbolName();
    if (operand.isGlobal() && isa<Function>(operand.getGlobal()) &&
        operand.getGlobal()->isDeclarationForLinker())
      return operand.getGlobal()->getName();
  }
  return {};
}

/// Where a conditional branch leads, if that is within the function.
const MachineBasicBlock *conditionalTarget(const MachineInstr &instruction) {
  if (instruction.isConditionalBranch())
    for (const MachineOperand &operand : instruction.explicit_operands())
      if (operand.isMBB())
        return operand.getMBB();
  return nullptr;
}

/// `width` is the size of all the target's instructions, if there is one.
unsigned priceOf(const MachineInstr &instruction, const TargetInstrInfo &info,
                 std::optional<unsigned> width) {
  if (instruction.isInlineAsm())
    return priceOfAssembly(
        instruction.getOperand(InlineAsm::MIOp_AsmString).getSymbolName());
  const bool isAtomicUpdate =
      instruction.mayLoad() && instruction.mayStore() &&
      any_of(instruction.memoperands(), [](const MachineMemOperand *access) {
        return access->isAtomic();
      });
  if (isAtomicUpdate)
    return AtomicPrice;
  // A few of LLVM's instructions stand for several, or for none.
  const unsigned count =
      width ? info.getInstSizeInBytes(instruction) / *width : 1;
  return count * priceOfOpcode(info.getName(instruction.getOpcode()));
}

/// Cuts one function into stretches.
class Reader {
public:
  Reader(const MachineFunction &function, const PlainCopy &copy,
         const MachineBlockFrequencyInfo &frequencies)
      : function(function), copy(copy),
        width(Target::of(*function.getFunction().getParent())
                  ->instructionBytes()),
        code(function.getNumBlockIDs() + 1) {
    code.front().label = Outside;
    code.front().branches.push_back({startOf(function.front()), 1});
    for (const MachineBasicBlock &block : function) {
      code[startOf(block)].frequency =
          frequencies.getBlockFreq(&block).getFrequency();
      read(block);
    }
    code.front().frequency = code[startOf(function.front())].frequency;
  }

  std::vector<Stretch> take() && { return std::move(code); }

private:
  static constexpr unsigned Prologue = 0;
  static constexpr double LeastProbability = 1e-6;

  static unsigned startOf(const MachineBasicBlock &block) {
    return block.getNumber() + 1;
  }

  void branch(unsigned to, double probability) {
    code[current].branches.push_back(
        {to, std::max(probability, LeastProbability)});
  }

  void beginStretch(double probability) {
    branch(code.size(), probability);
    const double frequency = code[current].frequency * probability;
    current = code.size();
    code.push_back({.frequency = frequency});
  }

  void add(uint32_t callee, unsigned price) {
    auto &work = code[current].work;
    if (work.empty() || work.back().location != location ||
        work.back().callee != callee)
      work.push_back({location, callee, 0});
    work.back().price += price;
  }

  /// Spills, copies and jumps have no location. They go with the instruction
  /// before them, or at the start of a block with the first that has one.
  void locateStart(MachineBasicBlock::const_iterator first,
                   const MachineBasicBlock &block) {
    for (const MachineInstr &instruction : make_range(first, block.end()))
      if (!instruction.isMetaInstruction() && locate(instruction.getDebugLoc()))
        return;
    if (const BasicBlock *source = block.getBasicBlock())
      locate(source->getTerminator()->getDebugLoc());
  }

  bool locate(const DebugLoc &copied) {
    const DILocation *original = copy.originalOf(copied);
    if (original)
      location = original;
    return original;
  }

  void read(const MachineBasicBlock &block) {
    current = startOf(block);
    if (!block.isEntryBlock())
      locateStart(block.begin(), block);

    MapVector<const MachineBasicBlock *, double> targets;
    for (auto next = block.succ_begin(); next != block.succ_end(); ++next)
      if (!(*next)->isEHPad())
        targets[*next] += MachineBranchProbabilityInfo()
                              .getEdgeProbability(&block, next)
                              .getNumerator() +
                          1;
    const auto remaining = [&] {
      double sum = 0;
      for (const auto &[target, weight] : targets)
        sum += weight;
      return sum;
    };

    bool fallsThrough = true;
    for (const MachineInstr &instruction : block) {
      if (instruction.isDebugLabel()) {
        beginStretch(1);
        code[current].label = instruction.getDebugLoc().getLine();
        locateStart(instruction, block);
      }
      if (instruction.isMetaInstruction())
        continue;
      locate(instruction.getDebugLoc());
      add(0,
          priceOf(instruction, *function.getSubtarget().getInstrInfo(), width));
      if (instruction.isCall())
        addCall(externalCallee(instruction));

      fallsThrough = !instruction.isBarrier();
      if (instruction.isReturn() && fallsThrough) { // A conditional tail call.
        branch(Prologue, 0.5);
        beginStretch(0.5);
      } else if (const auto *target = conditionalTarget(instruction)) {
        const double taken = targets.lookup(target) / (remaining() + 1);
        targets.erase(target);
        branch(startOf(*target), taken);
        beginStretch(1 - taken);
      }
    }

    // Code that falls into an aligned loop nearly always runs through padding.
    const MachineBasicBlock *next = block.getNextNode();
    if (fallsThrough && targets.contains(next) &&
        next->getAlignment() > width.value_or(1))
      add(0, 1);
    const double sum = remaining();
    for (const auto &[target, weight] : targets)
      branch(startOf(*target), weight / sum);
    if (targets.empty())
      branch(Prologue, 1);
  }

  void addCall(StringRef callee) {
    if (const Price *price = priceOfCall(callee))
      add(symbolOf(callee), price->base);
  }

  const MachineFunction &function;
  const PlainCopy &copy;
  const std::optional<unsigned> width;
  std::vector<Stretch> code;
  unsigned current = Prologue;
  const DILocation *location = nullptr;
};

class ReadCode : public MachineFunctionPass {
public:
  ReadCode(const PlainCopy &copy,
           DenseMap<const Function *, MachineCode> &result)
      : MachineFunctionPass(identity), copy(copy), result(result) {}

  StringRef getPassName() const override { return "Bough: read code"; }

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesAll();
    usage.addRequired<FrequencyAnalysis>();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &function) override {
    MachineCode &code = result[&function.getFunction()];
    code.merged = copy.mergedIn(function.getFunction());
    if (!function.empty())
      code.stretches =
          Reader(function, copy, resultOf(getAnalysis<FrequencyAnalysis>()))
              .take();
    return false;
  }

private:
  static inline char identity;
  const PlainCopy &copy;
  DenseMap<const Function *, MachineCode> &result;
};

} // namespace

std::unique_ptr<TargetMachine> targetFor(const Module &module,
                                         CodeGenOptLevel level) {
  std::string error;
  const llvm::Target *target =
      TargetRegistry::lookupTarget(module.getTargetTriple(), error);
  if (!target)
    return nullptr;
  TargetOptions options;
  options.EmulatedTLS = emulatesThreadLocals();
  // Each function names its own processor and features.
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      module.getTargetTriple(), "", "", options,
      module.getPICLevel() == PICLevel::NotPIC ? Reloc::Static : Reloc::PIC_,
      module.getCodeModel(), level));
}

DenseMap<const Function *, MachineCode> generateCode(PlainCopy &copy,
                                                     TargetMachine &target) {
  auto &generator = static_cast<CodeGenerator &>(target);
  // Code that moved to a function of the outliner's would be nobody's.
  target.setMachineOutliner(false);
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(tripleOf(copy.module())));
  auto *machineModule = new MachineModuleInfoWrapperPass(&generator);
  target.getObjFileLowering()->Initialize(machineModule->getMMI().getContext(),
                                          target);
  TargetPassConfig *pipeline = generator.createPassConfig(passes);
  passes.add(pipeline);
  passes.add(machineModule);
  pipeline->setDisableVerify(true);
  pipeline->disablePass(&LiveDebugValuesID);

  DenseMap<const Function *, MachineCode> result;
  LiftedLabels labels(copy);
  SpeculatedLabels speculated;
  if (target.getOptLevel() != CodeGenOptLevel::None) {
    pipeline->insertPass(&LocalStackSlotAllocationID,
                         new Step([&](MachineFunction &function) {
                           speculated.notePlaces(function);
                         }));
    pipeline->insertPass(&EarlyMachineLICMID,
                         new Step([&](MachineFunction &function) {
                           speculated.dropMoved(function);
                         }));
    pipeline->insertPass(&TwoAddressInstructionPassID,
                         new Step(noteOrderOfLabels));
    pipeline->insertPass(
        &MachineLateInstrsCleanupID, new Step([&](MachineFunction &function) {
          restoreOrderOfLabels(function);
          labels.lift(function, result[&function.getFunction()]);
        }));
    pipeline->insertPass(
        &BranchFolderPassID,
        new Step([&](MachineFunction &function) { labels.restore(function); }));
  }
  pipeline->addISelPasses();
  passes.add(new Step(
      [&](MachineFunction &function) { labelBlocks(function, copy); }));
  pipeline->addMachinePasses();
  pipeline->setInitialized();
  passes.add(new ReadCode(copy, result));
  passes.add(createFreeMachineFunctionPass());
  passes.run(copy.module());
  return result;
}

} // namespace bough
