#ifndef BOUGH_PASS_DIAGNOSTICS_H
#define BOUGH_PASS_DIAGNOSTICS_H

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LLVMContext.h"

namespace bough {

/// Clang shows a warning of this kind under `-Wbackend-plugin`.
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
