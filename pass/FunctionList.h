// The functions that `--bough-ignore` or `--bough-only` names.

#ifndef BOUGH_PASS_FUNCTIONLIST_H
#define BOUGH_PASS_FUNCTIONLIST_H

#include "pass/SourceFiles.h"

#include "llvm/ADT/StringMap.h"

#include <functional>
#include <string>
#include <vector>

namespace llvm {
class Function;
} // namespace llvm

namespace bough {

class FunctionList {
public:
  using Pattern = std::function<bool(llvm::StringRef)>;

  /// Adds a name as a view prints it, in which no character is a wildcard. That
  /// may be `parse (lexer.c)`, `get#2` or `std::vec…::at`. `place` is for
  /// warnings.
  void addName(llvm::StringRef name, llvm::StringRef place);
  /// Adds a pattern for the names of functions. If `withParameters` is set, it
  /// is also tried on the signatures that views print, which may end in a
  /// qualifier such as `const`.
  void addFunctions(Pattern pattern, bool withParameters);
  void addFiles(Pattern pattern);

  /// `file` is the one that defines the function.
  bool contains(const llvm::Function &function, const SourceFile &file);

private:
  /// What a line says besides the name itself.
  struct Name {
    std::string file; ///< The end of a path, or empty for any.
    /// If the name ended in a number such as `#2`, the place in the list to
    /// warn about. A view numbers only the functions that ran, which the
    /// compiler cannot know, so the line matches every function of that name.
    std::string placeOfNumber;
    std::string firstMatch;

    bool accept(llvm::StringRef function, llvm::StringRef path);
  };

  /// A name whose middle a view had no room for.
  struct CutName {
    std::string start, end;
    Name rest;
  };

  struct FunctionPattern {
    Pattern matches;
    bool withParameters;
  };

  bool containsFile(const llvm::Function &function,
                    const SourceFile &file) const;
  bool containsName(llvm::StringRef spelling, llvm::StringRef function,
                    llvm::StringRef path);

  llvm::StringMap<std::vector<Name>> names;
  std::vector<CutName> cutNames;
  std::vector<FunctionPattern> functions;
  std::vector<Pattern> files;
};

} // namespace bough

#endif
