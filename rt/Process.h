// The start and the end of a process image.

#ifndef BOUGH_RT_PROCESS_H
#define BOUGH_RT_PROCESS_H

#include <cstddef>

namespace bough::rt {

/// Opens the recording on the first call, which may come before the runtime's
/// constructor. Returns `ownsRecording()`. Needs signals blocked.
bool startProcess();

/// Whether this process may write to the recording. It may not if there is
/// none, or if the recording is its parent's: `_Fork` and `clone` run no
/// `atfork` handlers, and their child must add nothing to the shared file.
///
/// The caller may be about to change the recording, so this also withdraws the
/// checksum if one has been written.
bool ownsRecording();

/// False in a child of `vfork`, which shares this memory but not the clocks and
/// timers.
bool isOwnProcess();

/// Whether the process is ending, and the recording has its checksum.
bool isSealed();

/// In a forked child, once the recording is its own.
void restartProcessAfterFork();

/// Notes the time that the process has taken so far. Needs signals blocked.
void accountProcess();

const char *executablePath();

/// How many events each thread's trace keeps.
size_t traceEvents();

} // namespace bough::rt

#endif
