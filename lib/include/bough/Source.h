#ifndef BOUGH_SOURCE_H
#define BOUGH_SOURCE_H

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace bough::detail {
struct Lookahead;
} // namespace bough::detail

#pragma GCC visibility push(default)
namespace bough {

/// One input, as a stream. Compression by gzip or zstd is undone, UTF-16 is
/// converted to UTF-8, and a byte order mark is removed, so that a reader need
/// not know of them.
///
/// A string view from a source is valid only until the next call on that
/// source.
class Source {
public:
  /// Fills some of a buffer, and returns how many bytes it wrote. Zero means
  /// the end of the input.
  using Pull = std::function<std::size_t(char *, std::size_t)>;

  /// `name` is how messages refer to the input.
  Source(std::string name, Pull pull);
  /// Opens a file, or standard input for "-". Throws if it cannot be opened.
  static Source open(const std::string &path);
  /// `bytes` must outlive the source.
  static Source fromBytes(std::string name, std::string_view bytes);

  const std::string &name() const { return Name; }

  /// Returns the next 64 KiB, or all that is left, without consuming it.
  std::string_view head();
  /// Consumes the next line, and sets `line` to it without its line ending and
  /// trailing blanks. Returns false at the end of the input. Throws if the line
  /// is longer than limits::LineBytes.
  bool readLine(std::string_view &line);
  /// Consumes and returns some further bytes. The result is empty only at the
  /// end of the input.
  std::string_view readSome();
  /// Consumes and returns all that is left. Throws if that is more than
  /// limits::DecompressedBytes.
  std::string readAll();

  /// The number of the line last read, from 1.
  std::size_t lineNumber() const { return Line; }
  /// Notes that the line last read made no sense. read() turns the notes into
  /// one warning.
  void skipLine();
  /// Returns the warning about skipped lines, or nothing if there were none.
  std::string skippedLines() const;

private:
  friend detail::Lookahead;

  [[gnu::visibility("hidden")]] std::string_view pending() const;
  [[gnu::visibility("hidden")]] std::string_view peek(std::size_t bytes);
  [[gnu::visibility("hidden")]] bool fill();
  [[gnu::visibility("hidden")]] void decode(Pull (*decoder)(Pull));

  std::string Name;
  Pull Next;
  std::string Buffer; ///< Holds pending() from Begin to End.
  std::size_t Begin = 0, End = 0;
  char LineEnd = '\n';
  bool Exhausted = false, Decoded = false;
  std::size_t Line = 0, Skipped = 0, FirstSkipped = 0;
};

} // namespace bough
#pragma GCC visibility pop

#endif
