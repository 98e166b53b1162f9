// What the runtime does when the program calls `fork`.

#ifndef BOUGH_RT_FORK_H
#define BOUGH_RT_FORK_H

namespace bough::rt {

/// Registers the handlers that give each forked child a recording of its own. A
/// child runs its handlers in the order in which they were registered, and the
/// program's may be instrumented. So this has to be called before the program
/// calls `pthread_atfork`.
void watchForks();

} // namespace bough::rt

#endif
