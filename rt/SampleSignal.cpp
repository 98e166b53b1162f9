// The kernel puts a frame of 3 to 5 KiB on a stack for each signal. Which stack
// has room for that depends on the program:
//
// - Go runs its code on tiny stacks, and gives each thread an alternate one. So
//   once the program has an alternate stack, samples use it.
// - An alternate stack of the traditional MINSIGSTKSZ is too small for a frame.
//   If we see one first, samples stay on the ordinary stacks. If they have
//   moved already, that thread is no longer sampled.
// - A small alternate stack may hold the program's own handler, but not a
//   sample on top of that. So samples wait until such a handler has returned.

#include "rt/SampleSignal.h"

#include "abi/Signals.h"
#include "rt/Process.h"
#include "rt/Recording.h"
#include "rt/Sampler.h"
#include "rt/Thread.h"

#include <ucontext.h>

namespace bough::rt {

void signalsChanged() BOUGH_EXPORT(BOUGH_SIGNALS_CHANGED);

namespace {

/// An alternate stack of this size has room for a handler and a sample.
constexpr size_t RoomyStackBytes = 32 << 10;

using Handler = void (*)(int, siginfo_t *, void *);

/// `struct sigaction` as the kernel has it.
struct Action {
  Handler handler;
  unsigned long flags;
  void (*restorer)();
  uint64_t mask;
};

std::atomic<Handler> foreignHandler;
std::atomic<bool> usesAlternateStacks, sawTinyStack, sawSmallStack;

bool swapAction(int signal, const Action *action, Action *old) {
  return sys(SYS_rt_sigaction, signal, action, old, sizeof old->mask) == 0;
}

/// Runs with all signals blocked, and never inside a change to the tables.
void onSignal(int signal, siginfo_t *info, void *interrupted) {
  const auto &state = *static_cast<ucontext_t *>(interrupted);
  if (isSample(*info)) {
    if (self && self->sampling.stack)
      callOnStack(*info, state, takeSample,
                  self->sampling.stack + SampleStackBytes);
  } else if (const Handler handler = foreignHandler) {
    // A cancellation does not return, and must leave the thread's own mask.
    maskSignals(SIG_SETMASK, state.uc_sigmask.__val[0] | signalBit(signal));
    handler(signal, info, interrupted);
  }
}

/// Makes samples wait for the handlers that run on an alternate stack.
void shieldHandlers() {
  for (int signal = 1; signal < _NSIG; ++signal) {
    Action action{};
    if (swapAction(signal, nullptr, &action) && action.flags & SA_ONSTACK &&
        !(action.mask & signalBit(SampleSignal))) {
      action.mask |= signalBit(SampleSignal);
      swapAction(signal, &action, nullptr);
    }
  }
}

/// Whether Go's runtime is in the process, which shows in its handler for
/// SIGURG. As a library, Go gives a thread its alternate stack only for the
/// length of a call. It moves the handlers that exist when it starts to that
/// stack, but a handler that comes later has to ask for it by itself.
bool hostsGo() {
  Action preemption{};
  return swapAction(SIGURG, nullptr, &preemption) &&
         preemption.flags & SA_ONSTACK;
}

} // namespace

bool installHandler() {
  constexpr unsigned long HasRestorer = 0x04000000;
  Action old{};
  swapAction(SampleSignal, nullptr, &old);
  if (old.handler == onSignal ? old.flags & SA_ONSTACK : hostsGo())
    usesAlternateStacks = true;
  const Action ours{onSignal,
                    SA_SIGINFO | SA_RESTART | HasRestorer |
                        (usesAlternateStacks ? SA_ONSTACK : 0),
                    returnFromSignal, ~uint64_t{0}};
  if (old.handler == onSignal && old.flags == ours.flags)
    return true;
  const auto remember = [&] {
    if (old.handler != onSignal && old.flags & SA_SIGINFO)
      foreignHandler = old.handler;
  };
  // Another thread may be cancelled, or install a handler, at any point here.
  remember();
  if (!swapAction(SampleSignal, &ours, &old))
    return false;
  remember();
  return true;
}

bool fitToAlternateStack() {
  stack_t stack{.ss_flags = SS_DISABLE};
  sys(SYS_sigaltstack, nullptr, &stack);
  const bool exists = !(stack.ss_flags & SS_DISABLE);
  const bool isTiny = exists && stack.ss_size < signalFrameBytes();
  if (isTiny)
    sawTinyStack = true;
  if (exists && stack.ss_size < RoomyStackBytes)
    sawSmallStack = true;
  if (sawSmallStack)
    shieldHandlers();
  if (exists && !sawTinyStack && !usesAlternateStacks.exchange(true))
    installHandler();
  return !isTiny || !usesAlternateStacks;
}

void signalsChanged() {
  if (!self || self->sampling.timer == Sampling::NoTimer)
    return;
  const NoSignals quiet;
  if (!ownsRecording() || !isOwnProcess() || fitToAlternateStack())
    return;
  stopSampling(*self);
  setFlags(abi::ThreadUnsampled);
}

} // namespace bough::rt
