// Finds the module around an address, with no lock and no allocation.
//
// glibc can do that from release 2.35 on. Toolchains such as conda-forge's
// compile and link against an older glibc than programs then run on, so the
// runtime declares the function itself, and weakly. A static program keeps
// the older glibc, but is simple enough to do without it.

#ifndef BOUGH_RT_FINDOBJECT_H
#define BOUGH_RT_FINDOBJECT_H

#include <dlfcn.h>
#include <link.h>
#include <span>
#include <sys/auxv.h>

// NOLINTBEGIN: The names are glibc's and the linker's.
#ifndef DLFO_STRUCT_HAS_EH_DBASE
struct dl_find_object {
  unsigned long long dlfo_flags;
  void *dlfo_map_start, *dlfo_map_end;
  link_map *dlfo_link_map;
  void *dlfo_eh_frame;
  unsigned long long reserved[7];
};
#endif

extern "C" [[gnu::weak]] int _dl_find_object(void *, dl_find_object *) noexcept;
extern "C" [[gnu::visibility("hidden")]] const Elf64_Ehdr __ehdr_start;
// NOLINTEND

namespace bough::rt {

inline bool isLinkedDynamically() {
  for (const Elf64_Phdr &segment :
       std::span(reinterpret_cast<const Elf64_Phdr *>(getauxval(AT_PHDR)),
                 getauxval(AT_PHNUM)))
    if (segment.p_type == PT_INTERP)
      return true;
  return false;
}

/// Describes the module that begins with `header`, and tells whether it holds
/// the address. Threads that race here write the same values to `module`.
inline bool findIn(const Elf64_Ehdr &header, link_map &module,
                   const void *address, dl_find_object &object) {
  auto *start = reinterpret_cast<char *>(const_cast<Elf64_Ehdr *>(&header));
  object = {.dlfo_map_start = start, .dlfo_link_map = &module};
  const std::span segments(
      reinterpret_cast<const Elf64_Phdr *>(start + header.e_phoff),
      header.e_phnum);
  for (const Elf64_Phdr &segment : segments)
    if (segment.p_type == PT_LOAD && segment.p_offset == 0)
      module.l_addr = reinterpret_cast<Elf64_Addr>(start) - segment.p_vaddr;
  for (const Elf64_Phdr &segment : segments) {
    auto *place = reinterpret_cast<char *>(module.l_addr + segment.p_vaddr);
    if (segment.p_type == PT_LOAD)
      object.dlfo_map_end = place + segment.p_memsz;
    else if (segment.p_type == PT_GNU_EH_FRAME)
      object.dlfo_eh_frame = place;
  }
  return address >= start && address < object.dlfo_map_end;
}

inline bool canFindObjects() {
  return _dl_find_object || !isLinkedDynamically();
}

inline bool findObject(const void *address, dl_find_object &object) {
  if (_dl_find_object)
    return _dl_find_object(const_cast<void *>(address), &object) == 0;
  // A static program has only itself and the kernel's vDSO.
  static link_map program{.l_name = const_cast<char *>("")},
      vdso{.l_name = const_cast<char *>("linux-vdso.so.1")};
  const auto *ofKernel =
      reinterpret_cast<const Elf64_Ehdr *>(getauxval(AT_SYSINFO_EHDR));
  return findIn(__ehdr_start, program, address, object) ||
         (ofKernel && findIn(*ofKernel, vdso, address, object));
}

} // namespace bough::rt

#endif
