// Tells which functions a module defines for other object files to call.

#ifndef BOUGH_SYMBOLIZE_EXPORTS_H
#define BOUGH_SYMBOLIZE_EXPORTS_H

#include <map>
#include <string>
#include <unordered_set>

namespace bough {

/// Reads each file once for all the processes of a run.
class Exports {
public:
  /// False if the file is gone. One that has been rebuilt is still asked.
  bool defines(const std::string &path, const std::string &function);

private:
  std::map<std::string, std::unordered_set<std::string>> namesByPath;
};

} // namespace bough

#endif
