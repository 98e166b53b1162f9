// Reads a list in the syntax of Clang's ignore lists:
// https://clang.llvm.org/docs/SanitizerSpecialCaseList.html
//
// LLVM's own reader takes `operator[]` for a broken glob and `operator==` for a
// category, and passes in silence over lines that can never match.

#ifndef BOUGH_PASS_LISTFILE_H
#define BOUGH_PASS_LISTFILE_H

#include "llvm/Support/Error.h"

namespace bough {

class FunctionList;

/// Adds the lines of the file to `list`, and warns of those that can never
/// match. Fails where Clang would too: if the file is missing or is no list.
llvm::Error readList(llvm::StringRef path, FunctionList &list);

} // namespace bough

#endif
