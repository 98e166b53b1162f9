#include "bough/Source.h"

#include "bough/Error.h"
#include "formats/Decode.h"
#include "formats/Lookahead.h"
#include "support/Progress.h"
#include "support/Text.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fmt/format.h>
#include <memory>
#include <sys/stat.h>
#include <utility>

namespace bough {

using namespace std::string_view_literals;
using detail::Lookahead;

/// Takes from the front of `bytes`.
static std::size_t pullFrom(std::string_view &bytes, char *data,
                            std::size_t size) {
  size = bytes.copy(data, size);
  bytes.remove_prefix(size);
  return size;
}

Source::Source(std::string name, Pull pull)
    : Name(std::move(name)), Next(std::move(pull)) {}

Source Source::open(const std::string &path) {
  std::shared_ptr<FILE> file(stdin, [](FILE *) {});
  if (path != "-") {
    FILE *opened = std::fopen(path.c_str(), "rbe");
    if (!opened)
      throw Error(fmt::format("{}: {}", path, std::strerror(errno)));
    file.reset(opened, [](FILE *done) { std::fclose(done); });
  }
  std::string name = path == "-" ? "standard input" : path;
  std::shared_ptr<Progress> progress;
  if (struct stat status{};
      Progress::follow && fstat(fileno(file.get()), &status) == 0)
    progress = Progress::follow(name, status.st_size);
  return {name, [file, progress](char *data, std::size_t size) {
            size = std::fread(data, 1, size, file.get());
            if (std::ferror(file.get()))
              throw Error(std::strerror(errno));
            if (progress)
              progress->advance(size);
            return size;
          }};
}

Source Source::fromBytes(std::string name, std::string_view bytes) {
  return {std::move(name), [bytes](char *data, std::size_t size) mutable {
            return pullFrom(bytes, data, size);
          }};
}

std::string_view Source::pending() const {
  return {Buffer.data() + Begin, End - Begin};
}

/// Appends to pending(). False at the end of the input.
bool Source::fill() {
  if (Exhausted)
    return false;
  if (Begin > 0)
    std::memmove(Buffer.data(), Buffer.data() + Begin, End - Begin);
  End -= std::exchange(Begin, 0);
  if (Buffer.size() < End + Lookahead::UsualBytes)
    Buffer.resize(2 * (End + Lookahead::UsualBytes));
  std::size_t added = Next(Buffer.data() + End, Buffer.size() - End);
  End += added;
  Exhausted = added == 0;
  return !Exhausted;
}

/// Puts `decoder` between the reader and all that is not yet consumed.
void Source::decode(Pull (*decoder)(Pull)) {
  auto seen = std::make_shared<std::string>(pending());
  Next = decoder([seen, left = std::string_view(*seen), rest = std::move(Next)](
                     char *data, std::size_t size) mutable {
    return left.empty() ? rest(data, size) : pullFrom(left, data, size);
  });
  Begin = End = 0;
  Exhausted = false;
}

std::string_view Source::head() {
  if (!std::exchange(Decoded, true)) {
    if (head().starts_with("\x1f\x8b"))
      decode(decodeGzip);
    else if (head().starts_with("\x28\xb5\x2f\xfd"))
      decode(decodeZstd);
    if (head().starts_with("\xff\xfe"))
      decode(decodeUtf16Le);
    else if (head().starts_with("\xfe\xff"))
      decode(decodeUtf16Be);
    if (head().starts_with("\xef\xbb\xbf"))
      Begin += 3;
    if (head().find('\n') == std::string_view::npos &&
        head().find('\r') != std::string_view::npos)
      LineEnd = '\r';
  }
  return peek(Lookahead::UsualBytes);
}

/// Returns the start of what is not yet consumed, after reading as much as that
/// takes.
std::string_view Source::peek(std::size_t bytes) {
  while (End - Begin < bytes && fill())
    continue;
  return pending().substr(0, bytes);
}

std::string_view Lookahead::head(Source &source, std::size_t bytes) {
  source.head(); // The first call sets up the decoders.
  return source.peek(bytes);
}

bool Source::readLine(std::string_view &line) {
  auto fillLine = [this]() __attribute__((noinline)) {
    if (!Decoded)
      head();
    for (std::size_t searched = 0;;) {
      if (std::size_t length = pending().find(LineEnd, searched);
          length != std::string_view::npos)
        return length;
      searched = End - Begin;
      if (searched > limits::LineBytes) {
        ++Line;
        throw Error(fmt::format("the line is longer than the limit of {} bytes",
                                limits::LineBytes));
      }
      if (!fill())
        return End - Begin;
    }
  };
  const char *start = Buffer.data() + Begin;
  const auto *end =
      static_cast<const char *>(std::memchr(start, LineEnd, End - Begin));
  if (!end) {
    std::size_t length = fillLine();
    if (Begin == End)
      return false;
    start = Buffer.data() + Begin;
    end = start + length;
  }
  line = trimEnd({start, end});
  Begin = std::min<std::size_t>(End, end + 1 - Buffer.data());
  ++Line;
  return true;
}

std::string_view Source::readSome() {
  head();
  std::string_view bytes = pending();
  Begin = End;
  return bytes;
}

std::string Source::readAll() {
  std::string all;
  for (auto bytes = readSome(); !bytes.empty(); bytes = readSome()) {
    if (all.size() + bytes.size() > limits::DecompressedBytes)
      throw Error(fmt::format("the content is larger than the limit of {} GiB",
                              limits::DecompressedBytes >> 30));
    all += bytes;
  }
  return all;
}

void Source::skipLine() {
  if (Skipped++ == 0)
    FirstSkipped = Line;
}

std::string Source::skippedLines() const {
  if (Skipped == 0)
    return {};
  return fmt::format("{}: skipped {} that could not be read, {}line {}", Name,
                     counted(Skipped, "line"),
                     Skipped == 1 ? "at "sv : "the first at "sv, FirstSkipped);
}

} // namespace bough
