#ifndef BOUGH_PASS_SOURCEFILES_H
#define BOUGH_PASS_SOURCEFILES_H

#include <string>
#include <unordered_map>

namespace llvm {
class DIFile;
} // namespace llvm

namespace bough {

struct SourceFile {
  std::string path; ///< The same however the file was included.
  bool system = false;
};

class SourceFiles {
public:
  /// The result lasts as long as this object.
  const SourceFile &operator[](const llvm::DIFile *file);

private:
  std::unordered_map<const llvm::DIFile *, SourceFile> files;
};

} // namespace bough

#endif
