#include "Measuring.h"

#include "abi/Samples.h"
#include "bough/Error.h"
#include "support/Text.h"

#include <charconv>
#include <filesystem>
#include <fmt/format.h>

namespace bough::cli {

void Measuring::declare(Options &options) {
  options.each(
      "--with", "LIST",
      [&](std::string_view list) {
        while (!list.empty()) {
          const std::string name(takeUntil(list, ','));
          if (name != "memory" && name != "locks" && name != "trace" &&
              name != "counters")
            throw Error("expected memory, locks, trace or counters, found \"" +
                        name + '"');
          Names.insert(name);
        }
      },
      "Measure more: memory, locks, trace, counters");
  options.each(
      "--rate", "HZ",
      [&](std::string_view text) {
        const char *end = text.data() + text.size();
        if (std::from_chars(text.data(), end, Rate).ptr != end || Rate == 0 ||
            Rate > abi::MostSamplesPerSecond)
          throw Error(
              fmt::format("expected a number from 1 to {}, found \"{}\"",
                          abi::MostSamplesPerSecond, text));
      },
      "Samples per second of CPU time. Default: 1013 in\n"
      "a thread's first 150 ms, then the kernel's tick");
}

Properties Measuring::environment(const std::string &folder) const {
  namespace fs = std::filesystem;
  Properties variables{{"BOUGH_OUTPUT", folder}};
  if (Rate)
    variables["BOUGH_SAMPLING_RATE"] = std::to_string(Rate);
  std::vector<std::string> libraries;
  for (const std::string &name : Names) {
    variables["BOUGH_WITH"] += name + ',';
    if (name != "memory" && name != "locks")
      continue;
    libraries.push_back(
        fs::canonical("/proc/self/exe").parent_path().parent_path() /
        "lib/bough" / ("libbough_" + name + ".so"));
    if (libraries.back().find_first_of(" :") != std::string::npos)
      throw Error(libraries.back() +
                  " cannot be preloaded from a path with a space or a colon");
  }
  if (libraries.empty())
    return variables;
  // The user's own allocator, if it is preloaded, has to come after ours.
  if (const char *others = std::getenv("LD_PRELOAD"); others && *others)
    libraries.emplace_back(others);
  variables["LD_PRELOAD"] = join(libraries, ":");
  return variables;
}

} // namespace bough::cli
