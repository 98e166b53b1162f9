// Strings without libc and without allocation.

#ifndef BOUGH_RT_TEXT_H
#define BOUGH_RT_TEXT_H

#include <climits>
#include <cstddef>
#include <cstdint>

namespace bough::rt {

inline size_t length(const char *text) {
  size_t bytes = 0;
  while (text[bytes])
    ++bytes;
  return bytes;
}

/// Returns what follows `prefix` in `text`, or null if it starts otherwise.
inline const char *after(const char *text, const char *prefix) {
  for (; *prefix; ++text, ++prefix)
    if (*text != *prefix)
      return nullptr;
  return text;
}

inline bool equal(const char *left, const char *right) {
  const char *rest = after(left, right);
  return rest && !*rest;
}

inline bool contains(const char *text, const char *part) {
  for (; *text; ++text)
    if (after(text, part))
      return true;
  return false;
}

inline const char *baseName(const char *path) {
  const char *base = path;
  for (; *path; ++path)
    if (*path == '/')
      base = path + 1;
  return base;
}

/// Room for a path or a message. What does not fit is cut, at a length that the
/// kernel refuses as a path. Too large for a fiber's or handler's stack.
class Text {
public:
  Text &clear() {
    size = 0;
    return *this << "";
  }
  Text &operator<<(const char *text) {
    while (*text && size < PATH_MAX)
      bytes[size++] = *text++;
    bytes[size] = 0;
    return *this;
  }
  Text &operator<<(uint64_t number) {
    if (number >= 10)
      *this << number / 10;
    const char digit[] = {static_cast<char>('0' + number % 10), 0};
    return *this << digit;
  }
  char *data() { return bytes; }

private:
  size_t size = 0;
  char bytes[PATH_MAX + 1] = {};
};

} // namespace bough::rt

#endif
