#include "tools/bough-cc/CacheKey.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace fs = std::filesystem;

namespace bough::cc {
namespace {

/// The folder of the compilation, as the debug information will give it.
std::string recordedFolder(const Compilation &compilation) {
  std::string folder = compilation.folder;
  for (const std::string &map : compilation.prefixMaps) {
    const size_t sign = map.find('=');
    if (const auto rest = valueOf(compilation.folder, map.substr(0, sign)))
      folder = map.substr(sign + 1) + *rest;
  }
  return folder;
}

} // namespace

// ccache sets this for its children, so that they do not call it in turn.
bool isRunByCcache() { return std::getenv("CCACHE_DISABLE"); }

Words cacheKeyOptions(const Options &options, const Plan &plan,
                      const Compilation &compilation,
                      const fs::path &resources) {
  std::ostringstream key;
  key << plan.toolchain << '\0';
  // With -g, ccache itself hashes the folder, unless it is told not to.
  if (!compilation.hasLineTables)
    key << recordedFolder(compilation) << '\0';
  for (const Words &lists : {options.ignoreLists, options.onlyLists})
    for (const std::string &list : lists)
      key << (std::ostringstream() << std::ifstream(list).rdbuf()).str()
          << '\0';
  // This is how ccache tells one build of a compiler from another.
  for (const fs::directory_entry &file : fs::directory_iterator(resources))
    if (file.path().filename().native().starts_with("BoughPass"))
      key << file.file_size()
          << file.last_write_time().time_since_epoch().count();

  const size_t hash = std::hash<std::string>()(key.str());
  return {"-Xclang", "-D__BOUGH_KEY=\"bough-" + std::to_string(hash) + '"',
          "-Xclang", "-include",
          "-Xclang", resources / "cache-key.h"};
}

} // namespace bough::cc
