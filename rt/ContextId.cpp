#include "rt/ContextId.h"

#include "rt/Inheritance.h"

#include <link.h>

namespace bough::rt {

Block noBlock;
Slot rootSlot = &noBlock;
thread_local constinit Slot *current = &rootSlot;
thread_local constinit void *tailFrame BOUGH_EXPORT(BOUGH_TAIL_FRAME) = nullptr;

namespace {

/// From the thread pointer to the executable's hidden variable, or 0.
ptrdiff_t hiddenDistance;

/// The value of the executable's variable.
Slot *inExecutable() {
  return hiddenDistance
             ? *at<Slot *>(hiddenDistance, __builtin_thread_pointer())
             : current;
}

/// Searches the executable's thread-local storage for the hidden variable. It
/// is the only one whose initial value is the address of the root slot.
void searchThreadLocals(const dl_phdr_info &module, const Elf64_Phdr &image) {
  const auto *initial =
      reinterpret_cast<const char *>(module.dlpi_addr + image.p_vaddr);
  for (size_t offset = -image.p_vaddr % sizeof(Slot *);
       offset + sizeof(Slot *) <= image.p_filesz; offset += sizeof(Slot *)) {
    Slot **variable = at<Slot *>(offset, module.dlpi_tls_data);
    if (*reinterpret_cast<Slot *const *>(initial + offset) == &rootSlot &&
        variable != &current)
      hiddenDistance = reinterpret_cast<char *>(variable) -
                       static_cast<char *>(__builtin_thread_pointer());
  }
}

} // namespace

void findHiddenContextId() {
  dl_iterate_phdr(
      [](dl_phdr_info *executable, size_t, void *) {
        for (const Elf64_Phdr &segment :
             std::span(executable->dlpi_phdr, executable->dlpi_phnum))
          if (segment.p_type == PT_TLS && executable->dlpi_tls_data)
            searchThreadLocals(*executable, segment);
        return 1;
      },
      nullptr);
}

Slot *callerOfRoot() {
  Slot *slot = current != &rootSlot ? current : inExecutable();
  if (slot != &rootSlot && recording)
    setFlags(hiddenDistance ? abi::ContextIdHidden : abi::ContextIdBypassed);
  return slot;
}

uint32_t recordedOffset(Slot *slot) {
  if (slot == &rootSlot && (slot = inExecutable()) == &rootSlot)
    return 0;
  return offsetOf(isRecorded(slot) ? slot : adopt(slot));
}

} // namespace bough::rt
