// What the environment asks of the runtime.

#ifndef BOUGH_RT_SETTINGS_H
#define BOUGH_RT_SETTINGS_H

#include <cstddef>
#include <cstdint>

namespace bough::rt {

struct Settings {
  const char *folder = "bough.out"; ///< Null if nothing is to be written.
  size_t limitBytes = size_t{512} << 20;
  bool sampling = true;
  uint32_t samplingRate = 0; ///< 0 unless the user has set it.
  uint32_t measures = 0;     ///< The `With...` flags of the recording.
  size_t traceEvents = 1 << 16;
  const char *rank = nullptr; ///< Digits, if an MPI launcher started us.
};

struct LockLimits {
  size_t records = 1 << 16; ///< Of lock orders, and of awaited objects.
  size_t held = 32;         ///< By one thread.
};

/// What `readSettings` has found.
const LockLimits &lockLimits();

/// Warns of a value that makes no sense, and keeps its default.
Settings readSettings(const char *executable);

/// The size that a variable gives, such as "64M". `prefix` is its name and "=".
/// Warns of one that makes no sense or is below 1M, and then returns `usual`.
size_t readSize(const char *prefix, size_t usual);

/// Reads the start of a file, and returns how many bytes that was.
size_t readFile(const char *path, char *buffer, size_t capacity);

/// Writes "bough: warning: " and the parts, as one line, to standard error.
void warn(const char *first, const char *second, const char *third,
          const char *fourth = "");

} // namespace bough::rt

#endif
