#include "rt/Catalog.h"

#include "rt/Descriptors.h"
#include "rt/FindObject.h"
#include "rt/Inheritance.h"
#include "rt/Process.h"
#include "rt/Recording.h"
#include "rt/Table.h"
#include "rt/Text.h"
#include "rt/Unwind.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>

namespace bough::rt {
namespace {

Table functions, frames, nameLists, modules;

/// The second word of a key that needs only one.
constexpr uint64_t Unused = 0;

/// The record of a frame or a module ends in the key under which its table
/// holds it. A forked child reads the key from there, to find its own copy.
constexpr size_t KeyBytes = sizeof(uint64_t);

uint64_t &keyOf(abi::Record &record) {
  return *at<uint64_t>(record.bytes - KeyBytes, &record);
}

/// Calls `visit(value, bytes)` for a module's notes of one name and type.
template <typename Visit>
void forEachNote(const dl_find_object &object, const char *wanted,
                 uint32_t type, Visit visit) {
  const auto *image = static_cast<const char *>(object.dlfo_map_start);
  const auto &elf = *reinterpret_cast<const Elf64_Ehdr *>(image);
  if (!after(image, ELFMAG) ||
      elf.e_phoff + elf.e_phnum * sizeof(Elf64_Phdr) > SmallestPageBytes)
    return;
  for (const Elf64_Phdr &segment :
       std::span(reinterpret_cast<const Elf64_Phdr *>(image + elf.e_phoff),
                 elf.e_phnum)) {
    if (segment.p_type != PT_NOTE || segment.p_align > 4)
      continue;
    const auto *next = reinterpret_cast<const char *>(
        object.dlfo_link_map->l_addr + segment.p_vaddr);
    for (const char *end = next + segment.p_memsz;
         next + sizeof(Elf64_Nhdr) <= end;) {
      const auto &note = *reinterpret_cast<const Elf64_Nhdr *>(next);
      const char *name = next + sizeof note;
      const char *value = name + alignUp(note.n_namesz, 4);
      next = value + alignUp(note.n_descsz, 4);
      if (next <= end && note.n_type == type && equal(name, wanted))
        visit(value, note.n_descsz);
    }
  }
}

void copyBuildId(const dl_find_object &object, abi::ModuleRecord &module) {
  forEachNote(object, "GNU", NT_GNU_BUILD_ID,
              [&](const char *value, uint32_t bytes) {
                if (bytes <= sizeof module.buildId)
                  copyBytes(module.buildId, value, module.buildIdBytes = bytes);
              });
}

void addOwnSymbols(const dl_find_object &object) {
  const auto forEachList = [&](auto visit) {
    forEachNote(object, abi::NoteName, abi::OwnSymbolsNote, visit);
  };
  size_t total = 0;
  forEachList([&](const char *, uint32_t bytes) { total += bytes; });
  if (!total)
    return;
  const auto *added =
      append<abi::OwnSymbolsRecord>(total, [&](abi::OwnSymbolsRecord &record) {
        auto *next = reinterpret_cast<char *>(&record + 1);
        forEachList([&](const char *symbols, uint32_t bytes) {
          copyBytes(next, symbols, bytes);
          next += bytes;
        });
      });
  if (added)
    bequeath(added->record);
}

const char *absolutePath(const char *name) {
  static Text path, here;
  if (!*name)
    return executablePath();
  // The vDSO has a bare name and no file.
  if (*name == '/' || baseName(name) == name ||
      sys(SYS_getcwd, here.data(), PATH_MAX) <= 0)
    return name;
  return (path.clear() << here.data() << "/" << name).data();
}

abi::ModuleRecord *addModule(const dl_find_object &object, uint64_t key) {
  addOwnSymbols(object);
  const char *path = absolutePath(object.dlfo_link_map->l_name);
  const size_t pathBytes = length(path) + 1;
  auto *added = append<abi::ModuleRecord>(
      pathBytes + KeyBytes, [&](abi::ModuleRecord &module) {
        keyOf(module.record) = key;
        copyBytes(&module + 1, path, pathBytes);
        copyBuildId(object, module);
        if (struct stat status;
            sys(SYS_newfstatat, AT_FDCWD, path, &status, 0) == 0) {
          module.fileBytes = status.st_size;
          module.modifiedNanos = toNanos(status.st_mtim);
        }
      });
  if (added)
    bequeath(added->record);
  return added;
}

/// Returns the record that `table` has for a key, made by `add` if there is
/// none.
template <typename T, typename Add>
T *findOrAdd(Table &table, uint64_t first, uint64_t second, Add add) {
  T *record = table.find<T>(first, second);
  if (!record && (record = add()) && !table.insert(first, second, record))
    return nullptr;
  return record;
}

/// Returns the offset of the list's record, or 0 if there is no room.
uint32_t describe(const abi::NameList &list) {
  return offsetOf(findOrAdd<abi::NamesRecord>(nameLists, list.key, Unused, [&] {
    return append<abi::NamesRecord>(
        list.packedBytes, [&](abi::NamesRecord &record) {
          copyBytes(&record.list, &list, sizeof list + list.packedBytes);
        });
  }));
}

/// `name` is an `abi::NameList` if `info` says so.
abi::FrameRecord *addFrame(uint64_t key, abi::FrameInfo info, const void *name,
                           const char *file) {
  uint32_t list = 0;
  if (info.flags & abi::ListedName &&
      !(list = describe(*static_cast<const abi::NameList *>(name))))
    return nullptr;
  const size_t nameBytes =
      list ? sizeof list : length(static_cast<const char *>(name)) + 1;
  const size_t fileBytes = length(file) + 1;
  return append<abi::FrameRecord>(
      nameBytes + fileBytes + KeyBytes, [&](abi::FrameRecord &record) {
        keyOf(record.record) = key;
        record.info = info;
        copyBytes(&record + 1, list ? &list : name, nameBytes);
        copyBytes(at<char>(nameBytes, &record + 1), file, fileBytes);
      });
}

abi::FrameRecord *describe(const abi::Frame &frame) {
  return findOrAdd<abi::FrameRecord>(frames, frame.id | 1, Unused, [&] {
    return addFrame(frame.id | 1, frame.info, frame.name.get(),
                    frame.file.get());
  });
}

abi::FrameRecord *copyFrame(uint32_t offset, const Mapping &ancestor) {
  auto &frame = *static_cast<abi::FrameRecord *>(ancestor.at(offset));
  const uint64_t key = keyOf(frame.record);
  return findOrAdd<abi::FrameRecord>(frames, key, Unused, [&] {
    const auto *name = reinterpret_cast<const char *>(&frame + 1);
    if (!(frame.info.flags & abi::ListedName))
      return addFrame(key, frame.info, name, name + length(name) + 1);
    const uint32_t list = *reinterpret_cast<const uint32_t *>(name);
    return addFrame(key, frame.info,
                    &static_cast<abi::NamesRecord *>(ancestor.at(list))->list,
                    name + sizeof list);
  });
}

/// `frameOf(node)` finds or adds the record of a node's frame.
template <typename FrameOf>
abi::FunctionRecord *findOrAddFunction(const abi::Descriptor &descriptor,
                                       Place place, FrameOf frameOf) {
  const Locked locked;
  return findOrAdd<abi::FunctionRecord>(
      functions, descriptor.key, Unused, [&]() -> abi::FunctionRecord * {
        NodeReader nodes(descriptor);
        nodes.next();
        for (uint32_t index = 1; index < descriptor.nodeCount; ++index)
          if (!frameOf(nodes.next()))
            return nullptr;
        return append<abi::FunctionRecord>(
            bytesOfCopy(descriptor) - sizeof descriptor,
            [&](abi::FunctionRecord &record) {
              record.module = place.module;
              record.address = place.address;
              copyDescriptor(descriptor, record.descriptor);
              for (const abi::Node &node : record.descriptor.nodes().subspan(1))
                const_cast<abi::Node &>(node).frame = offsetOf(frameOf(node));
            });
      });
}

} // namespace

Place placeOf(const void *code) {
  dl_find_object object;
  if (!findObject(code, object))
    return {};
  // Modules are told apart by a hash of their name and not by their address,
  // since another module may be loaded where an unloaded one was.
  uint64_t name = 0;
  for (const char *letter = object.dlfo_link_map->l_name; *letter; ++letter)
    name = (name ^ static_cast<uint8_t>(*letter)) * 0x100000001b3 + 1;
  const Locked locked;
  const auto *module = findOrAdd<abi::ModuleRecord>(
      modules, 1, name, [&] { return addModule(object, name); });
  if (!module)
    return {};
  return {offsetOf(module),
          reinterpret_cast<uint64_t>(code) - object.dlfo_link_map->l_addr};
}

abi::FunctionRecord *describe(const abi::Descriptor &descriptor,
                              const void *code) {
  if (auto *known = functions.find<abi::FunctionRecord>(descriptor.key, Unused))
    return known;
  const NoSignals quiet;
  {
    const Locked locked;
    noteInstrumented(code);
  }
  return findOrAddFunction(descriptor, placeOf(code), [&](abi::Node node) {
    return describe(descriptor.frames.get()[node.frame]);
  });
}

abi::FrameRecord *inherit(uint32_t frame, const Mapping &ancestor) {
  const Locked locked;
  return copyFrame(frame, ancestor);
}

abi::FunctionRecord *inherit(abi::FunctionRecord &function,
                             const Mapping &ancestor) {
  Place place{0, function.address};
  if (function.module)
    place.module = offsetOf(modules.find<abi::ModuleRecord>(
        1, keyOf(*static_cast<abi::Record *>(ancestor.at(function.module)))));
  return findOrAddFunction(function.descriptor, place, [&](abi::Node node) {
    return copyFrame(node.frame, ancestor);
  });
}

void noteModule(abi::ModuleRecord &module) {
  modules.insert(1, keyOf(module.record), &module);
}

void restartCatalogAfterFork() {
  functions = frames = nameLists = modules = {};
}

void addProperty(const char *name, const char *value, size_t valueBytes) {
  const size_t nameBytes = length(name) + 1;
  const auto *added = append<abi::PropertyRecord>(
      nameBytes + valueBytes + 1, [&](abi::PropertyRecord &record) {
        record.textBytes = nameBytes + valueBytes + 1;
        copyBytes(&record + 1, name, nameBytes);
        copyBytes(at<char>(nameBytes, &record + 1), value, valueBytes);
      });
  if (added)
    bequeath(added->record);
}

void describeLoadedModules() {
  dl_iterate_phdr(
      [](dl_phdr_info *module, size_t, void *) {
        for (const Elf64_Phdr &segment :
             std::span(module->dlpi_phdr, module->dlpi_phnum)) {
          if (segment.p_type == PT_LOAD) {
            const NoSignals quiet;
            placeOf(
                reinterpret_cast<void *>(module->dlpi_addr + segment.p_vaddr));
            break;
          }
        }
        return 0;
      },
      nullptr);
}

} // namespace bough::rt
