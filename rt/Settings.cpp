#include "rt/Settings.h"

#include "abi/Launchers.h"
#include "abi/Samples.h"
#include "rt/System.h"
#include "rt/Text.h"

#include <fcntl.h>
#include <sys/auxv.h>
#include <unistd.h>

namespace bough::rt {
namespace {

constexpr struct {
  const char *name;
  uint32_t flag;
} Measures[] = {{"memory", abi::WithMemory},
                {"locks", abi::WithLocks},
                {"trace", abi::WithTrace},
                {"counters", abi::WithCounters}};

/// `prefix` is the variable's name and "=". An empty value counts as none.
const char *variable(const char *prefix) {
  const char *value = nullptr;
  if (environ) {
    for (char **entry = environ; *entry && !value; ++entry)
      value = after(*entry, prefix);
  } else { // Instrumented code has run before libc's initializer.
    static char initial[128 << 10];
    const char *end =
        initial + readFile("/proc/self/environ", initial, sizeof initial - 1);
    for (const char *entry = initial; entry < end && !value;
         entry += length(entry) + 1)
      value = after(entry, prefix);
  }
  return value && *value ? value : nullptr;
}

/// Reads "64M", "2G" and the like; 0 if that is not what `text` is.
size_t parseBytes(const char *text) {
  size_t number = 0;
  for (; *text >= '0' && *text <= '9' && number < size_t{1} << 40; ++text)
    number = number * 10 + (*text - '0');
  if (!*text)
    return number;
  const int unit = *text++ | ('a' - 'A');
  const int shift = unit == 'k' ? 10 : unit == 'm' ? 20 : unit == 'g' ? 30 : 0;
  const bool ends = !*text || equal(text, "B") || equal(text, "iB");
  return shift && ends && number < size_t{1} << 30 ? number << shift : 0;
}

/// The programs that Autoconf, CMake and Meson run to learn about the system.
bool isConfigureProbe(const char *executable) {
  const char *name = baseName(executable);
  return equal(name, "conftest") || after(name, "cmTC_") ||
         contains(executable, "/meson-private/");
}

const char *findRank() {
  const auto valueOf = [](const char *name) {
    static Text prefix;
    return variable((prefix.clear() << name << "=").data());
  };
  return abi::findPlacement(valueOf).rank;
}

/// Warns of a value outside the range, and then leaves `count` as it is.
void readCount(const char *prefix, size_t most, const char *mostText,
               size_t &count) {
  const char *text = variable(prefix);
  if (!text)
    return;
  if (const size_t value = parseBytes(text); value >= 16 && value <= most)
    count = value;
  else
    warn(prefix, text, " is ignored: expected a number from 16 to ", mostText);
}

constinit LockLimits limitsOfLocks;

} // namespace

const LockLimits &lockLimits() { return limitsOfLocks; }

size_t readSize(const char *prefix, size_t usual) {
  const char *text = variable(prefix);
  if (!text)
    return usual;
  if (const size_t bytes = parseBytes(text); bytes >= 1 << 20)
    return bytes;
  warn(prefix, text,
       " is ignored: expected a size of at least 1M, such as 64M or 2G");
  return usual;
}

Settings readSettings(const char *executable) {
  Settings settings;
  // A set-user-ID program must not create files where its user says.
  if (isConfigureProbe(executable) || getauxval(AT_SECURE)) {
    settings.folder = nullptr;
    settings.sampling = false;
    return settings;
  }
  if (const char *folder = variable("BOUGH_OUTPUT="))
    settings.folder = folder;
  settings.rank = findRank();
  settings.limitBytes = readSize("BOUGH_MEMORY_LIMIT=", settings.limitBytes);
  if (const char *sampling = variable("BOUGH_SAMPLING=")) {
    settings.sampling = !equal(sampling, "off");
    if (settings.sampling && !equal(sampling, "on"))
      warn("BOUGH_SAMPLING=", sampling, " is ignored: expected on or off");
  }
  if (const char *rate = variable("BOUGH_SAMPLING_RATE=")) {
    if (const size_t hertz = parseBytes(rate);
        hertz >= 1 && hertz <= abi::MostSamplesPerSecond)
      settings.samplingRate = hertz;
    else
      warn("BOUGH_SAMPLING_RATE=", rate,
           " is ignored: expected a number from 1 to 10000");
  }
  if (const char *with = variable("BOUGH_WITH="))
    for (const auto &[name, flag] : Measures)
      settings.measures |= contains(with, name) ? flag : 0;
  readCount("BOUGH_TRACE_EVENTS=", 1 << 26, "64M", settings.traceEvents);
  readCount("BOUGH_LOCK_RECORDS=", 1 << 26, "64M", limitsOfLocks.records);
  readCount("BOUGH_HELD_LOCKS=", 1 << 16, "64K", limitsOfLocks.held);
  return settings;
}

size_t readFile(const char *path, char *buffer, size_t capacity) {
  const long file = sys(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return 0;
  size_t size = 0;
  for (long more;
       (more = sys(SYS_read, file, buffer + size, capacity - size)) > 0;)
    size += more;
  sys(SYS_close, file);
  return size;
}

void warn(const char *first, const char *second, const char *third,
          const char *fourth) {
  static Text line;
  line.clear() << "bough: warning: " << first << second << third << fourth
               << "\n";
  sys(SYS_write, STDERR_FILENO, line.data(), length(line.data()));
}

} // namespace bough::rt
