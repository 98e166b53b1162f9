#ifndef BOUGH_IMPORT_PERUNMETADATA_H
#define BOUGH_IMPORT_PERUNMETADATA_H

#include "import/Importing.h"

namespace bough {

/// What the numbers in one of Perun's raw traces stand for.
struct PerunMetadata {
  struct Function {
    Frame frame;
    /// Which of its parameters the trace gives values for. May be unknown.
    std::vector<Value> argumentIndices;
  };

  std::map<Value, Function> functions;
  /// A block's location has its function as the symbol, and its first line.
  std::map<Value, Location> blocks;

  /// Reads tracelib's JSON, or the static data of Perun's PIN tool. An Error
  /// names the file.
  static PerunMetadata read(Source &source);

  /// Where the metadata of a trace is unless the user says.
  static std::string pathBeside(const std::string &trace);
};

} // namespace bough

#endif
