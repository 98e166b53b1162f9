// Lets Clang hear some kinds of diagnostics from the plain build, in place of
// those from the instrumented one.

#ifndef BOUGH_PASS_PLAIN_RELAY_H
#define BOUGH_PASS_PLAIN_RELAY_H

#include "pass/plain/Trial.h"

namespace bough {

/// Whether the diagnostic says how a profile for PGO fits the code.
bool isAboutProfile(const llvm::DiagnosticInfo &diagnostic);

/// From now on, `context` drops its own diagnostics about requests for loops,
/// frame sizes and forbidden calls, and with `aboutProfile` those too. It gets
/// those of `plain` instead, which the caller has yet to optimize. If `plain`
/// is null, the plain build is known to have none.
///
/// Code is generated for `plain` only once the real code generator has a
/// complaint. That spares the time, and adds none where Clang stops at IR.
void relayDiagnostics(llvm::LLVMContext &context, std::unique_ptr<Trial> plain,
                      llvm::OptimizationLevel level, bool aboutProfile);

} // namespace bough

#endif
