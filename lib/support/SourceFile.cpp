#include "support/SourceFile.h"

#include <filesystem>
#include <fstream>

namespace bough {

std::vector<std::string> readSourceLines(const std::string &file) {
  std::vector<std::string> lines;
  if (std::error_code error; !std::filesystem::is_regular_file(file, error))
    return lines;
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);)
    lines.push_back(line.ends_with('\r') ? line.substr(0, line.size() - 1)
                                         : line);
  return lines;
}

} // namespace bough
