#ifndef BOUGH_SOURCE_H
#define BOUGH_SOURCE_H

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#pragma GCC visibility push(default)
namespace bough {

/// One input, as a stream. A reader sees it without gzip or zstd compression,
/// and as UTF-8 without a byte order mark if it had one or was in UTF-16.
class Source {
public:
  /// Fills some of a buffer and returns how much; zero is the end.
  using Pull = std::function<std::size_t(char *, std::size_t)>;

  /// `name` is how messages refer to the input.
  Source(std::string name, Pull pull);
  /// "-" is standard input.
  static Source open(const std::string &path);
  /// `bytes` must outlive the source.
  static Source fromBytes(std::string name, std::string_view bytes);

  const std::string &name() const { return Name; }

  static constexpr std::size_t HeadBytes = 1 << 16;

  /// The next 64 KiB or all that is left, without consuming it. Like every view
  /// from a source, it holds until the next call.
  std::string_view head();
  /// The same for any number of bytes.
  std::string_view head(std::size_t bytes);
  /// The next line without its end and trailing blanks. False if there is none.
  bool readLine(std::string_view &line);
  /// Some further bytes; none is the end.
  std::string_view readSome();
  /// All that is left, up to limits::DecompressedBytes.
  std::string readAll();

  /// The number of the line last read, from 1.
  std::size_t lineNumber() const { return Line; }
  /// Notes that the line last read made no sense. read() turns the notes into
  /// one warning.
  void skipLine();
  /// That warning, or nothing if no line was skipped.
  std::string skippedLines() const;

private:
  [[gnu::visibility("hidden")]] std::string_view pending() const;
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
