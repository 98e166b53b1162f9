#include "measure/Disassembly.h"

#include "recording/Symbolizer.h"
#include "support/Text.h"

#include "llvm-c/Disassembler.h"

#include <algorithm>
#include <fmt/core.h>

// These alone, so that no other target is linked in.
extern "C" {
void LLVMInitializeX86TargetInfo();
void LLVMInitializeX86TargetMC();
void LLVMInitializeX86Disassembler();
}

namespace bough {

std::vector<SampledSymbol> sampledSymbols(const Profile &profile,
                                          MetricId metric) {
  std::map<std::pair<std::string, std::string>, SampledSymbol> found;
  for (const LocatedValue &row : profile.locatedValues()) {
    const Location &location = profile.locations()[row.location];
    if (row.metric != metric || location.symbol.empty() || !location.address)
      continue;
    SampledSymbol &symbol =
        found
            .try_emplace({location.module, location.symbol},
                         SampledSymbol{location.symbol, location.module})
            .first->second;
    symbol.value += row.value;
    symbol.byAddress[location.address] += row.value;
  }
  std::vector<SampledSymbol> symbols;
  for (auto &[key, symbol] : found)
    symbols.push_back(std::move(symbol));
  std::ranges::stable_sort(symbols, std::greater(), &SampledSymbol::value);
  return symbols;
}

std::vector<MachineInstruction> disassemble(const Profile &profile,
                                            const SampledSymbol &symbol) {
  const std::set<Module> &modules = profile.metadata().modules;
  const auto module = std::ranges::find(modules, symbol.module, &Module::path);
  if (module == modules.end() || module->buildId.empty())
    throw Error(symbol.module +
                " has no build ID to know it by; link it with --build-id");
  if (std::ranges::count(modules, symbol.module, &Module::path) > 1)
    throw Error("the profile sums several builds of " + symbol.module);
  const recording::Binary binary({module->path, module->buildId});
  if (!binary.problem().empty())
    throw Error(symbol.module + " " + binary.problem());

  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86Disassembler();
  const std::unique_ptr<void, void (*)(void *)> disassembler(
      LLVMCreateDisasm("x86_64-linux-gnu", nullptr, 0, nullptr, nullptr),
      LLVMDisasmDispose);
  LLVMSetDisasmOptions(disassembler.get(), LLVMDisassembler_Option_PrintImmHex);

  std::vector<MachineInstruction> instructions;
  auto [address, code] = binary.functionAround(symbol.byAddress.begin()->first);
  while (!code.empty()) {
    char text[256] = "(bad)";
    const std::size_t bytes = std::max<std::size_t>(
        1, LLVMDisasmInstruction(
               disassembler.get(),
               reinterpret_cast<uint8_t *>(const_cast<char *>(code.data())),
               code.size(), address, text, sizeof text));
    std::string line(trim(text));
    std::ranges::replace(line, '\t', ' ');
    // The printer gives a branch's distance, which no reader can follow.
    if (const std::size_t at = line.find(' ');
        (line[0] == 'j' || line.starts_with("call")) &&
        at != std::string::npos && line[at + 1] != '*')
      line = fmt::format("{} {:#x}", line.substr(0, at),
                         address + bytes +
                             std::strtoll(line.c_str() + at, nullptr, 0));
    const auto points = binary.sourceAt(address);
    instructions.push_back({address, line,
                            points.empty() ? "" : points.back().file,
                            points.empty() ? 0 : points.back().line});
    address += bytes;
    code.remove_prefix(bytes);
  }
  return instructions;
}

} // namespace bough
