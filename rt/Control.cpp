// What a program can ask for through <bough.h>.

#include "rt/Block.h"
#include "rt/Process.h"
#include "rt/Text.h"

#include <cerrno>
#include <fcntl.h>

namespace bough::rt {

void pause() BOUGH_EXPORT("__bough_pause");
void resume() BOUGH_EXPORT("__bough_resume");
int snapshot(const char *path) BOUGH_EXPORT("__bough_snapshot");

// The pass removes the calls that it can resolve, and warns of the others.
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

/// Live frames cannot be told to stop counting, and another thread's counters
/// must not be written. So counting goes on, and shadows say what to take out.
void switchShadows(bool frozen) {
  forEachRecord(sizeof *recording, usedBytes, [&](abi::Record &record) {
    if (record.kind == abi::ChunkRecord::Kind)
      forEachBlock(record, [&](abi::BlockRecord &block) {
        switchShadow(block, frozen);
      });
  });
}

int writeAll(long file, const void *data, size_t bytes) {
  for (const auto *next = static_cast<const char *>(data); bytes;) {
    const long written = sys(SYS_write, file, next, bytes);
    if (written < 0)
      return -written;
    next += written;
    bytes -= written;
  }
  return 0;
}

} // namespace

void pause() {
  const NoSignals quiet;
  if (!startProcess())
    return;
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
  if (usedBytes > largestAllowedFile())
    return EFBIG;
  static Text temporary;
  temporary.clear() << path << ".part" << recording->pid;
  const long file = sys(SYS_open, temporary.data(),
                        O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0)
    return -file;
  abi::RecordingHeader header;
  copyBytes(&header, recording, sizeof header);
  header.flags |= abi::Snapshot;
  int error = writeAll(file, &header, sizeof header);
  if (!error)
    error = writeAll(file, recording + 1, usedBytes - sizeof header);
  if (const long closed = sys(SYS_close, file); !error)
    error = -closed;
  if (!error)
    error = -sys(SYS_rename, temporary.data(), path);
  if (error)
    sys(SYS_unlink, temporary.data());
  return error;
}

} // namespace bough::rt
