// Lets HandOver.cpp tell the allocator's wrappers whose a new block is.

#ifndef BOUGH_RT_PRELOAD_HANDOVER_H
#define BOUGH_RT_PRELOAD_HANDOVER_H

namespace bough::rt {

/// Set while a function of libc runs that keeps nothing for itself, so that all
/// it allocates is the program's to free.
inline thread_local constinit bool handingOver = false;

} // namespace bough::rt

#endif
