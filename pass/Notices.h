// Inserts *notices*: calls that tell the runtime of an event in the program,
// such as an `exec` or the start of a thread.
//
// The runtime could learn of these by interposing the functions of libc. But
// that would not work in a static program or in a loaded plugin, nor for a
// function that the program defines itself.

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

/// Adds a notice before each call that ends the process image, such as `_exit`
/// or `execv`. The runtime then writes the recording's checksum, so nothing may
/// be counted between the notice and the call. This has to run after lowering.
void noticeLeaving(llvm::Module &module);

/// Adds the notices for an `exec` that has failed, and for calls that confine
/// the process, change its signal handling, or start threads or OpenMP regions.
/// This has to run before lowering, so that the notices get slots.
void noticeCalls(llvm::Module &module);

/// If the module defines `malloc` or one of its relatives, makes that report
/// the blocks that it hands out and takes back.
void noticeOwnAllocator(llvm::Module &module);

} // namespace bough

#endif
