#include "recording/LibraryStacks.h"

#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough::recording {

std::string LibraryStacks::symbolAt(Instruction instruction) {
  if (instruction.module == None)
    return "";
  const std::string symbol = symbolizer.open(image.modules[instruction.module])
                                 .symbolAt(instruction.address);
  return symbol.substr(0, symbol.find(".cold"));
}

bool LibraryStacks::isProfiler(Instruction instruction) {
  if (instruction.module == None)
    return false;
  const std::string symbol = symbolAt(instruction);
  return baseName(image.modules[instruction.module].path)
             .starts_with("libbough_") ||
         symbol.starts_with("__bough_") || symbol.starts_with("_ZN5bough2rt") ||
         symbol.starts_with("_ZNK5bough2rt");
}

FrameId LibraryStacks::calleeOf(Instruction call) {
  const auto [entry, isNew] = callees.try_emplace(call);
  if (!isNew || call.module == None)
    return entry->second;
  const ImageModule &module = image.modules[call.module];
  const auto [name, isImport] =
      symbolizer.open(module).calleeBefore(call.address + 1);
  if (name.empty() || name.starts_with("__bough_"))
    return {};
  return entry->second = isImport ? libraries.frameOfImport(name)
                                  : libraries.frameIn(name, module);
}

FrameId LibraryStacks::frameAt(Instruction instruction) {
  FrameId &frame = frames[instruction];
  if (frame)
    return frame;
  if (instruction.module == None)
    return frame = builder.placeholder("[generated code]");
  const ImageModule &module = image.modules[instruction.module];
  if (const std::string symbol = symbolAt(instruction); !symbol.empty())
    return frame = libraries.frameIn(symbol, module);
  if (const std::string target =
          symbolizer.open(module).targetOfStub(instruction.address);
      !target.empty() && (frame = libraries.frameOfImport(target)))
    return frame;
  return frame =
             builder.frame({.kind = FrameKind::Library,
                            .name = fmt::format("[{}]", baseName(module.path)),
                            .module = module.path});
}

std::vector<FrameId>
LibraryStacks::framesOf(FrameId entry, std::span<const Instruction> stack) {
  std::vector<FrameId> result;
  const auto add = [&](FrameId frame) {
    if (frame && (result.empty() || result.back() != frame))
      result.push_back(frame);
  };
  for (const Instruction &instruction : stack) {
    add(std::exchange(entry, {}));
    // A preloaded library of Bough's only passes the call on.
    if (isProfiler(instruction))
      continue;
    // Code that has no symbol is counted as part of its caller, if that is in
    // the same module.
    const FrameId frame = frameAt(instruction);
    const Frame &found = builder.frames()[frame];
    if (found.kind != FrameKind::Library || result.empty() ||
        (builder.frames()[result.back()].module != found.module &&
         found.module.starts_with('/'))) // The vDSO is a part of libc.
      add(frame);
    if (&instruction != &stack.back())
      entry = calleeOf(instruction);
  }
  return result;
}

std::span<const Instruction>
LibraryStacks::withoutStart(std::span<const Instruction> stack) {
  const auto startsThreads = [&](Instruction instruction) {
    const std::string symbol = symbolAt(instruction);
    if (symbol.empty())
      return instruction.module != None &&
             baseName(image.modules[instruction.module].path)
                 .starts_with("libc.so");
    return symbol.starts_with("__libc_start_") || symbol == "start_thread";
  };
  // The first is `_start` or `clone`.
  for (bool isFirst = true; stack.size() > 1; isFirst = false) {
    if (!isFirst && !startsThreads(stack.front()))
      break;
    stack = stack.subspan(1);
  }
  return stack;
}

} // namespace bough::recording
