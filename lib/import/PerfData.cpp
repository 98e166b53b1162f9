// What `perf record` writes, by way of `perf script`.

#include "import/PerfData.h"

#include "import/Converter.h"
#include "import/Readers.h"

#include <array>
#include <fstream>

namespace bough {

namespace fs = std::filesystem;

bool isPerfData(std::string_view head) {
  return head.starts_with("PERFILE2") || head.starts_with("2ELIFREP");
}

bool isPerfFolder(const fs::path &path) {
  std::error_code missing;
  if (!fs::is_regular_file(path / PerfFolderHead, missing) ||
      (!fs::exists(path / "data.0", missing) &&
       !fs::exists(path / "kcore_dir", missing)))
    return false;
  std::array<char, 8> magic{};
  std::ifstream(path / PerfFolderHead, std::ios::binary)
      .read(magic.data(), magic.size());
  return isPerfData({magic.data(), magic.size()});
}

Profile readPerfData(Source &source) {
  // perf's own demangling drops the parameters, which would merge overloads.
  // Its search for inlined frames takes minutes on a large library. Once any
  // field is named, tracepoints have frames only if those are named too.
  Converter perf{.command = {"perf", "script", "--header", "--show-lost-events",
                             "--no-demangle", "--no-inline",
                             "--fields=+pid,+ip,+sym,+dso", "--force",
                             "--input"},
                 .package = "linux-perf"};
  std::error_code missing;
  if (fs::path file = fs::absolute(source.name(), missing);
      file.filename() == PerfFolderHead && isPerfFolder(file.parent_path()))
    perf.path = file.parent_path();
  return readConverted(source, perf, readPerfScript);
}

} // namespace bough
