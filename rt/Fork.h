#ifndef BOUGH_RT_FORK_H
#define BOUGH_RT_FORK_H

namespace bough::rt {

/// Gives each forked child a recording of its own. Has to come before the
/// program's `pthread_atfork`, as a child's handlers run in that order.
void watchForks();

} // namespace bough::rt

#endif
