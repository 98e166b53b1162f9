// Tells the runtime of what it has to know. It interposes nothing, since that
// would fail in a static program or a loaded plugin, and for the program's own
// functions.

#ifndef BOUGH_PASS_NOTICES_H
#define BOUGH_PASS_NOTICES_H

namespace llvm {
class CallBase;
class Instruction;
class Module;
} // namespace llvm

namespace bough {

/// Where to insert what has to run once `call` has returned. May split an edge.
llvm::Instruction *placeAfter(llvm::CallBase &call);

/// Of calls that end the process. Nothing may be counted between that notice
/// and the call, as the recording has its checksum by then, so this comes last.
void noticeLeaving(llvm::Module &module);

/// Of calls that fail to end it, confine it, or start threads.
void noticeCalls(llvm::Module &module);

/// Of what the module's own `malloc` and its kin give out and take back.
void noticeOwnAllocator(llvm::Module &module);

} // namespace bough

#endif
