// Stands in front of the functions of libc whose results the program has to
// free, for --with memory. What libc allocates anywhere else is its own. Each
// comes with the names that _FORTIFY_SOURCE and _FILE_OFFSET_BITS=64 give it.

#include "rt/preload/HandOver.h"

#include "rt/Hooks.h"
#include "rt/preload/Next.h"

#include <cstdarg>
#include <netdb.h>
#include <utility>

namespace bough::rt {
namespace {

long handOverAll(const Call &call) {
  const bool before = std::exchange(handingOver, true);
  const long result = call();
  handingOver = before;
  return result;
}

// The rest also fill caches or buffers of libc's, so only their results change
// hands.

void give(void *block) {
  if (handOver)
    handOver(block);
}

long handOverResult(const Call &call) {
  const long result = call();
  give(reinterpret_cast<void *>(result));
  return result;
}

/// The first argument is where the function keeps a buffer that it may replace.
long handOverBuffer(const Call &call) {
  auto *const *buffer = static_cast<void **>(call.arguments[0]);
  const void *before = buffer ? *buffer : nullptr;
  const long result = call();
  if (buffer && *buffer != before)
    give(*buffer);
  return result;
}

long handOverAddresses(const Call &call) {
  const long error = call();
  if (static_cast<int>(error) == 0)
    for (addrinfo *entry = *static_cast<addrinfo **>(call.arguments[3]); entry;
         entry = entry->ai_next)
      give(entry), give(entry->ai_canonname);
  return error;
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define ALL(symbol) BOUGH_WRAP(symbol, return handOverAll(call))
#define RESULT(symbol) BOUGH_WRAP(symbol, return handOverResult(call))
#define BUFFER(symbol) BOUGH_WRAP(symbol, return handOverBuffer(call))

// clang-format off
ALL(strdup) ALL(__strdup) ALL(strndup) ALL(__strndup) ALL(wcsdup) ALL(reallocarray)
ALL(vasprintf) ALL(__vasprintf_chk) ALL(backtrace_symbols) ALL(__sched_cpualloc)
ALL(getcwd) ALL(get_current_dir_name) ALL(realpath) ALL(__realpath_chk)
ALL(canonicalize_file_name) ALL(tempnam)
ALL(fopen) ALL(fopen64) ALL(fdopen) ALL(fmemopen) ALL(fopencookie) ALL(popen)
ALL(open_memstream) ALL(open_wmemstream) ALL(tmpfile) ALL(tmpfile64) ALL(setmntent)
ALL(opendir) ALL(fdopendir) ALL(scandir) ALL(scandir64) ALL(scandirat) ALL(scandirat64)
ALL(glob) ALL(glob64) ALL(wordexp) ALL(fts_open) ALL(fts64_open) ALL(fts_read) ALL(fts64_read)
ALL(regcomp) ALL(re_compile_pattern) ALL(tsearch) ALL(hcreate) ALL(hcreate_r)
ALL(_obstack_begin) ALL(_obstack_newchunk) ALL(getifaddrs) ALL(if_nameindex)
ALL(argz_create) ALL(argz_create_sep) ALL(argz_add) ALL(argz_add_sep) ALL(argz_append)
ALL(argz_insert) ALL(argz_replace) ALL(envz_add) ALL(envz_merge)
RESULT(newlocale) RESULT(duplocale) RESULT(iconv_open) RESULT(catopen)
BUFFER(getline) BUFFER(getdelim) BUFFER(__getdelim)
BOUGH_WRAP(getaddrinfo, return handOverAddresses(call))

int wrap_asprintf(char **text, char *format, ...) BOUGH_INTERPOSES(asprintf);
// clang-format on
int wrap_asprintf(char **text, char *format, ...) {
  va_list values;
  va_start(values, format);
  const long length = wrap_vasprintf(static_cast<void *>(text), format, &values,
                                     nullptr, nullptr, nullptr);
  va_end(values);
  return length;
}

int wrap___asprintf_chk(char **text, void *level, char *format, ...)
    BOUGH_INTERPOSES(__asprintf_chk);
int wrap___asprintf_chk(char **text, void *level, char *format, ...) {
  va_list values;
  va_start(values, format);
  const long length = wrap___vasprintf_chk(static_cast<void *>(text), level,
                                           format, &values, nullptr, nullptr);
  va_end(values);
  return length;
}
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

} // namespace bough::rt
