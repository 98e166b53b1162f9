#ifndef BOUGH_MEASURE_DISASSEMBLY_H
#define BOUGH_MEASURE_DISASSEMBLY_H

#include "bough/Profile.h"

namespace bough {

/// The samples in one machine function.
struct SampledSymbol {
  std::string symbol, module;
  Value value = 0;
  std::map<std::uint64_t, Value> byAddress;
};

/// The greatest value first.
std::vector<SampledSymbol> sampledSymbols(const Profile &profile,
                                          MetricId metric);

struct MachineInstruction {
  std::uint64_t address;
  std::string text, file;
  std::uint32_t line;
};

/// Throws if the module is gone, or is not the one that was recorded.
std::vector<MachineInstruction> disassemble(const Profile &profile,
                                            const SampledSymbol &symbol);

} // namespace bough

#endif
