// What a program can ask for through <bough.h>.

#include "abi/Checksum.h"
#include "rt/Block.h"
#include "rt/Chunks.h"
#include "rt/Inheritance.h"
#include "rt/Process.h"
#include "rt/RecordingFile.h"
#include "rt/Text.h"

#include <algorithm>
#include <cerrno>
#include <fcntl.h>

namespace bough::rt {

void pause() BOUGH_EXPORT("__bough_pause");
void resume() BOUGH_EXPORT("__bough_resume");
int snapshot(const char *path) BOUGH_EXPORT("__bough_snapshot");

// The pass resolves regions and removes these calls. The empty definitions
// serve any call that is left, such as one through a pointer.
void beginRegion() BOUGH_EXPORT("__bough_region_begin");
void endRegion() BOUGH_EXPORT("__bough_region_end");
void constructRegion() BOUGH_EXPORT("__bough_region_construct");
void destructRegion() BOUGH_EXPORT("__bough_region_destruct");
void beginRegion() {}
void endRegion() {}
void constructRegion() {}
void destructRegion() {}

namespace {

size_t pauseDepth;

/// Switches the meaning of one block's `abi::ShadowRecord`, and adds that
/// record first if the block has none.
void switchShadow(abi::BlockRecord &record, bool frozen) {
  Block &block = Block::in(record);
  if (!block.header().shadow) {
    const auto *shadow = append<abi::ShadowRecord>(
        size_t{8} * record.counterCount,
        [&](abi::ShadowRecord &shadow) { shadow.frozen = !frozen; });
    if (!shadow)
      return setFlags(abi::CountsLost);
    storeRelease(block.header().shadow, offsetOf(shadow));
  }
  auto &shadow = *at<abi::ShadowRecord>(block.header().shadow);
  auto *words = reinterpret_cast<uint64_t *>(&shadow + 1);
  for (uint32_t index = 0; index < record.counterCount; ++index)
    words[index] = loadAcquire(block.counter(index)) - words[index];
  storeRelease<uint64_t>(shadow.frozen, frozen);
}

/// Begins or ends a pause in every block. Functions that are running cannot be
/// told to stop counting, and we must not write to another thread's counters.
/// So counting goes on, and the shadows tell a reader what to take out. What
/// another thread counts while we go through its blocks may fall on either
/// side.
void switchShadows(bool frozen) {
  for (const Chunk *chunk = newestChunk; chunk; chunk = chunk->older)
    forEachBlock(*chunk->record,
                 [&](abi::BlockRecord &block) { switchShadow(block, frozen); });
}

/// Writes a copy of the recording, with its checksum.
class SnapshotWriter {
public:
  explicit SnapshotWriter(long file) : file(file) {}

  /// Returns 0 or an error number.
  int write() {
    abi::RecordingHeader header;
    copyBytes(&header, recording, sizeof header);
    header.flags |= abi::Snapshot;
    add(reinterpret_cast<const char *>(&header), sizeof header);
    forEachStretch(sizeof header,
                   [&](const char *start, size_t bytes) { add(start, bytes); });
    const uint64_t value = checksum.value();
    offset = abi::SealOffset + offsetof(abi::SealRecord, checksum);
    add(reinterpret_cast<const char *>(&value), sizeof value);
    return error;
  }

private:
  /// Writes bytes to the file and adds them to the checksum. Other threads go
  /// on counting meanwhile, so both have to work on the same private copy.
  void add(const char *start, size_t bytes) {
    static char buffer[32 << 10];
    for (size_t part = 0; bytes && !error; start += part, bytes -= part) {
      part = std::min(bytes, sizeof buffer);
      copyBytes(buffer, start, part);
      checksum.add(buffer, part);
      const long written = sys(SYS_pwrite64, file, buffer, part, offset);
      error = written < 0 ? -written : size_t(written) < part ? ENOSPC : 0;
      offset += part;
    }
  }

  const long file;
  size_t offset = 0;
  abi::Checksum checksum;
  int error = 0;
};

} // namespace

void pause() {
  const NoSignals quiet;
  if (!startProcess())
    return;
  adoptAllInUse();
  const Locked locked;
  if (pauseDepth++ > 0)
    return;
  switchShadows(true);
  setFlags(abi::EverPaused);
  setFlags(abi::Paused);
}

void resume() {
  const NoSignals quiet;
  if (!startProcess())
    return;
  adoptAllInUse();
  const Locked locked;
  if (pauseDepth == 0 || --pauseDepth > 0)
    return;
  switchShadows(false);
  __atomic_fetch_and(&recording->flags, ~uint32_t{abi::Paused},
                     __ATOMIC_RELEASE);
}

int snapshot(const char *path) {
  const NoSignals quiet;
  if (!path)
    return EINVAL;
  if (!startProcess())
    return ENOTSUP;
  accountProcess();
  const Locked locked;
  if (usedBytes > file::largestAllowed())
    return EFBIG;
  static Text temporary;
  temporary.clear() << path << ".part" << recording->pid;
  const long file = sys(SYS_openat, AT_FDCWD, temporary.data(),
                        O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0)
    return -file;
  int error = SnapshotWriter(file).write();
  if (const long closed = sys(SYS_close, file); !error)
    error = -closed;
  if (!error)
    error = -sys(SYS_renameat, AT_FDCWD, temporary.data(), AT_FDCWD, path);
  if (error)
    sys(SYS_unlinkat, AT_FDCWD, temporary.data(), 0);
  return error;
}

} // namespace bough::rt
