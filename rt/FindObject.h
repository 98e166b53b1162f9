// Finds the module around an address, with no lock and no allocation.
//
// glibc can do that from release 2.35 on. Toolchains such as conda-forge's
// compile and link against an older glibc than programs then run on, so the
// runtime declares the function itself, and weakly.

#ifndef BOUGH_RT_FINDOBJECT_H
#define BOUGH_RT_FINDOBJECT_H

#include <dlfcn.h>
#include <link.h>

// NOLINTBEGIN: The names are glibc's.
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
// NOLINTEND

namespace bough::rt {

inline bool canFindObjects() { return _dl_find_object != nullptr; }

inline bool findObject(const void *address, dl_find_object &object) {
  return canFindObjects() &&
         _dl_find_object(const_cast<void *>(address), &object) == 0;
}

} // namespace bough::rt

#endif
