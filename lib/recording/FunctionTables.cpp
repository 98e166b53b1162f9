#include "recording/FunctionTables.h"

#include "recording/Bytes.h"

#include <span>
#include <utility>

namespace bough::recording {
namespace {

using namespace checked;

/// Takes an unsigned LEB128 number off the front of `bytes`.
uint64_t takeNumber(std::string_view &bytes) {
  constexpr unsigned MostBits = 35;
  uint64_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    require(shift < MostBits, "a number is too long");
    const auto byte = read<uint8_t>(bytes);
    bytes.remove_prefix(1);
    number |= uint64_t{byte & 0x7fu} << shift;
    if (byte < 0x80)
      return number;
  }
}

} // namespace

ImageCosts parseCosts(std::string_view bytes, const ImageFunction &function) {
  constexpr std::string_view Broken = "a table of costs does not fit together";
  const auto head = read<abi::CostTable>(bytes);
  require(head.bytes >= sizeof head && head.bytes <= bytes.size() &&
              head.sumCount <= head.bytes,
          Broken);
  bytes = bytes.substr(sizeof head, head.bytes - sizeof head);
  ImageCosts costs{head.sumCount,
                   head.compiler,
                   head.flags,
                   take<abi::Addend>(bytes, head.addendCount),
                   take<abi::CostPlace>(bytes, head.placeCount),
                   take<abi::Charge>(bytes, head.chargeCount),
                   take<abi::TextOffset>(bytes, function.sites.size()),
                   bytes};

  const uint64_t valueCount = uint64_t{function.counterCount} + head.sumCount;
  const auto isText = [&](abi::TextOffset offset) {
    return offset < bytes.size();
  };
  require(bytes.ends_with('\0') && isText(head.compiler) &&
              isText(head.flags) && std::ranges::all_of(costs.unpriced, isText),
          Broken);
  for (const abi::Addend &addend : costs.addends)
    require(addend.value < addend.sum && addend.sum < valueCount, Broken);
  for (const abi::CostPlace &place : costs.places)
    require(place.node < function.nodes.size() && isText(place.file), Broken);
  for (const abi::Charge &charge : costs.charges)
    require(charge.place < costs.places.size() && charge.value < valueCount,
            Broken);
  return costs;
}

void parseCalls(std::string_view bytes, const std::vector<ImageFrame> &frames,
                ImageFunction &function) {
  constexpr std::string_view Broken = "a table of calls does not fit together";
  const uint32_t tableBytes = std::exchange(function.nodes.front().frame, 0);
  // The runtime of release 0.1 leaves the table out.
  if (!tableBytes || bytes.size() < tableBytes)
    return;
  std::string_view rest = bytes.substr(tableBytes);
  bytes = bytes.substr(0, tableBytes);
  std::vector<std::string_view> texts(1);
  for (auto count = take<abi::CallTable>(bytes, 1)[0].textCount; count; --count)
    texts.push_back(takeText(rest));

  const auto takeName = [&] {
    const uint64_t index = takeNumber(bytes);
    require(index < texts.size(), Broken);
    return texts[index];
  };
  const auto takeLine = [&](uint32_t caller) -> CallingLine {
    const uint64_t number = takeNumber(bytes);
    const std::string_view file = number % 2 ? takeName() : "";
    if (!caller || number < 2)
      return {};
    return {file.empty() ? frames[function.nodes[caller].frame].file : file,
            static_cast<uint32_t>(number / 2)};
  };
  function.callingLines.emplace_back();
  for (const abi::Node &node : std::span(function.nodes).subspan(1))
    function.callingLines.push_back(takeLine(node.parent));
  for (const abi::Site &site : function.sites) {
    ImageCall &call = function.calls.emplace_back(takeLine(site.node));
    call.callee = takeName();
    for (uint64_t left = call.callee.empty() ? 0 : takeNumber(bytes); left;
         --left) {
      const uint64_t counter = takeNumber(bytes);
      const auto weight = static_cast<int64_t>(takeNumber(bytes));
      require(counter < function.counterCount, Broken);
      call.terms.emplace_back(counter, weight % 2 ? -(weight / 2) : weight / 2);
    }
  }
}

} // namespace bough::recording
