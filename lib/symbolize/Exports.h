// Tells which functions a module defines for other object files to call.

#ifndef BOUGH_SYMBOLIZE_EXPORTS_H
#define BOUGH_SYMBOLIZE_EXPORTS_H

#include "symbolize/Symbolizer.h"

#include <map>
#include <string>
#include <unordered_set>

namespace bough {

/// Reads each file once for all the processes of a run.
class Exports {
public:
  /// Whether `module` exports `function`. Returns false if the module's file
  /// cannot be found. If the file has been rebuilt since the run, the new one
  /// is asked.
  bool defines(const ModuleFile &module, const std::string &function);

private:
  std::map<std::string, std::unordered_set<std::string>> namesByPath;
};

} // namespace bough

#endif
