#include "recording/Measures.h"

#include "support/Text.h"

#include <fmt/format.h>

namespace bough::recording {
namespace {

std::string describeOverflow(abi::Overflowing table, const std::string &limit) {
  switch (table) {
  case abi::Overflowing::LockOrders:
    return fmt::format(
        "the table of lock orders is full, so a conflict of orders may go "
        "unnoticed; waits are not affected. BOUGH_LOCK_RECORDS raises its "
        "limit of {}",
        limit);
  case abi::Overflowing::AwaitedObjects:
    return fmt::format(
        "the table of awaited objects is full, so later waits are counted "
        "without their object. BOUGH_LOCK_RECORDS raises its limit of {}",
        limit);
  case abi::Overflowing::HeldLocks:
    return fmt::format(
        "a thread's table of held locks is full, so a deadlock or a conflict "
        "of orders may go unnoticed. BOUGH_HELD_LOCKS raises its limit of {}",
        limit);
  case abi::Overflowing::LiveBlocks:
    return "the table of live heap blocks could not grow, so `peak` and "
           "`leaked` are too low; give the process more memory or address "
           "space (ulimit -v)";
  }
  return "a table was full, so some measurements are missing";
}

} // namespace

void addAtCall(const Image &image, const ImageMeasure &measure,
               ContextId context, MetricId metric, Value value,
               Builder &builder) {
  builder.add(context, metric, value);
  const auto [block, node, site] = measure.position;
  if (block == None || context == Root)
    return;
  const ImageFunction &caller = image.functions[image.blocks[block].function];
  if (site >= caller.calls.size())
    return;
  if (const auto [file, number] = caller.calls[site].line; number)
    builder.locate(context, {std::string(file), number}, metric, value);
}

void warnOfOverflows(const Image &image, std::set<std::string> &warnings) {
  forEach<abi::OverflowRecord>(
      image, [&](const ImageMeasure &, const abi::OverflowRecord &overflow) {
        const auto [table, limit] = overflow.header.subject;
        if (overflow.count)
          warnings.insert(describeOverflow(static_cast<abi::Overflowing>(table),
                                           grouped(toValue(limit))));
      });
}

std::map<uint64_t, NamedAddress> nameAddresses(const Image &image,
                                               Symbolizer &symbolizer) {
  std::map<uint64_t, NamedAddress> names;
  forEach<abi::VariableRecord>(
      image, [&](const ImageMeasure &, const abi::VariableRecord &variable) {
        const auto [address, place] = variable.header.subject;
        const uint32_t index =
            image.moduleAt(place >> abi::VariableRecord::ModuleShift);
        if (index == None)
          return;
        const ImageModule &module = image.modules[index];
        auto [symbol, offset] =
            symbolizer.open(module).variableAt(static_cast<uint32_t>(place));
        names[address] = {&module, std::move(symbol), offset};
      });
  return names;
}

} // namespace bough::recording
