// How the pass tells the user of a problem.

#ifndef BOUGH_PASS_DIAGNOSTICS_H
#define BOUGH_PASS_DIAGNOSTICS_H

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/WithColor.h"

namespace bough {

/// Prints a warning once. It does not pass through Clang, where `-Werror` would
/// fail a build that is fine without Bough.
inline void warn(const llvm::Twine &message) {
  static llvm::StringSet<> printed;
  const std::string line = ("bough: " + message + "\n").str();
  if (printed.insert(line).second)
    llvm::WithColor::warning() << line;
}

/// Reports a request that cannot be honoured. Clang shows a warning of this
/// kind under `-Wbackend-plugin`.
inline void diagnose(llvm::LLVMContext &context,
                     llvm::DiagnosticSeverity severity,
                     const llvm::Twine &message) {
  struct Diagnostic : llvm::DiagnosticInfo {
    Diagnostic(int kind, llvm::DiagnosticSeverity severity,
               const llvm::Twine &message)
        : DiagnosticInfo(kind, severity), message(message) {}
    void print(llvm::DiagnosticPrinter &printer) const override {
      printer << "bough: " << message;
    }
    const llvm::Twine &message;
  };
  static const int kind = llvm::getNextAvailablePluginDiagnosticKind();
  context.diagnose(Diagnostic(kind, severity, message));
}

} // namespace bough

#endif
