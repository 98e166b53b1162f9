#include "pass/cost/Table.h"

#include "abi/Cost.h"
#include "pass/Constants.h"
#include "pass/Descriptors.h"
#include "pass/cost/LibraryCalls.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <map>

using namespace llvm;

namespace bough {
namespace {

class TableBuilder {
public:
  explicit TableBuilder(DescriptorBuilder &descriptor)
      : descriptor(descriptor) {}

  void addValues(ArrayRef<Derivation> derivations) {
    for (const Derivation &derivation : derivations)
      if (derivation.counter)
        values[derivation.flow] = descriptor.counter(*derivation.counter);
    for (const auto &[flow, counter, added, subtracted] : derivations) {
      if (counter)
        continue;
      if (added.size() == 1 && subtracted.empty()) {
        const uint32_t same = values.lookup(added.front());
        values[flow] = same;
        continue;
      }
      const uint32_t sum = descriptor.counterCount() + sumCount++;
      for (const FlowId operand : added)
        addends.push_back({sum, values.lookup(operand), false});
      for (const FlowId operand : subtracted)
        addends.push_back({sum, values.lookup(operand), true});
      values[flow] = sum;
    }
  }

  void addCharges(ArrayRef<CostPlan::Charge> planned) {
    std::map<uint32_t, std::map<uint32_t, double>> weightsByValue;
    for (const CostPlan::Charge &charge : planned)
      weightsByValue[values.lookup(charge.flow)][placeOf(charge)] +=
          charge.weight;
    for (const auto &[value, weights] : weightsByValue) {
      // Each place passes on what rounding has left, to keep the value's total.
      double rest = 0;
      for (const auto &[place, weight] : weights) {
        const auto rounded = static_cast<int32_t>(std::clamp<double>(
            std::round(rest + weight), INT32_MIN, INT32_MAX));
        rest += weight - rounded;
        if (rounded)
          charges.push_back({place, value, rounded});
      }
    }
  }

  void finish(const Build &build) {
    std::vector<abi::TextOffset> unpriced;
    for (unsigned slot = 0; slot < descriptor.slotCount(); ++slot) {
      const auto *call = dyn_cast_or_null<CallBase>(descriptor.callAt(slot));
      unpriced.push_back(call ? textOf(unpricedCallee(*call)) : 0);
    }
    abi::CostTable head{.sumCount = sumCount,
                        .addendCount = static_cast<uint32_t>(addends.size()),
                        .placeCount = static_cast<uint32_t>(places.size()),
                        .chargeCount = static_cast<uint32_t>(charges.size()),
                        .compiler = textOf(build.compiler),
                        .flags = textOf(join(build.flags, " "))};
    text.resize(alignTo(text.size(), sizeof(uint32_t)));

    SmallVector<uint32_t> words;
    appendWords(words, ArrayRef(head));
    appendWords(words, ArrayRef(addends));
    appendWords(words, ArrayRef(places));
    appendWords(words, ArrayRef(charges));
    appendWords(words, ArrayRef(unpriced));
    appendWords(words, ArrayRef(text.data(), text.size()));
    static_assert(offsetof(abi::CostTable, bytes) == 0);
    words.front() = words.size_in_bytes();
    descriptor.setAppendix(std::move(words));
  }

private:
  abi::TextOffset textOf(StringRef string) {
    const auto [entry, isNew] = offsets.try_emplace(string, text.size());
    if (isNew)
      text.append(string).push_back('\0');
    return entry->second;
  }

  uint32_t placeOf(const CostPlan::Charge &charge) {
    const auto [node, file, line] = descriptor.lineAt(charge.location);
    const abi::TextOffset name = textOf(file);
    const auto [entry, isNew] = placeIndexes.try_emplace(
        {node, line, name, charge.callee}, places.size());
    if (isNew)
      places.push_back({node, line, name, charge.callee});
    return entry->second;
  }

  DescriptorBuilder &descriptor;
  DenseMap<FlowId, uint32_t> values;
  uint32_t sumCount = 0;
  std::vector<abi::Addend> addends;
  std::vector<abi::CostPlace> places;
  DenseMap<std::tuple<uint32_t, uint32_t, uint32_t, uint32_t>, uint32_t>
      placeIndexes;
  std::vector<abi::Charge> charges;
  std::string text{'\0'};
  StringMap<abi::TextOffset> offsets{{"", 0}};
};

} // namespace

void addCostTable(DescriptorBuilder &descriptor, const CostPlan &plan,
                  const Build &build) {
  TableBuilder table(descriptor);
  table.addValues(plan.derivations);
  table.addCharges(plan.charges);
  table.finish(build);
}

} // namespace bough
