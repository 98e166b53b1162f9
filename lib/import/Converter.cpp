#include "import/Converter.h"

#include "support/Subprocess.h"
#include "support/Text.h"

#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fmt/format.h>
#include <fstream>
#include <unistd.h>

namespace bough {
namespace {

namespace fs = std::filesystem;

int orThrow(int result, std::string_view action) {
  if (result < 0)
    throw Error(fmt::format("cannot {}: {}", action, std::strerror(errno)));
  return result;
}

/// Whether `source` is a file on disk that it has not had to decode.
bool isVerbatim(Source &source) {
  if (std::error_code missing; !fs::is_regular_file(source.name(), missing))
    return false;
  std::string start(source.head().size(), '\0');
  std::ifstream(source.name(), std::ios::binary)
      .read(start.data(), start.size());
  return start == source.head();
}

Subprocess start(const Converter &converter, const std::string &path) try {
  std::vector<std::string> command = converter.command;
  command.push_back(path);
  return {command, {.capture = true}};
} catch (const SpawnError &error) {
  throw Error(fmt::format("this format is read with `{}`, which cannot be "
                          "run: {}; install it (on Debian: apt install {})",
                          converter.command.front(), error.cause,
                          converter.package));
}

std::string firstMessage(std::string_view messages) {
  while (!messages.empty())
    if (auto line = trim(takeUntil(messages, '\n'));
        !line.empty() && !line.ends_with(':'))
      return printable(line);
  return "it failed without a message";
}

} // namespace

SeekableFile::~SeekableFile() {
  if (!Copy.empty())
    unlink(Copy.c_str());
}

std::string SeekableFile::pathFor(Source &source,
                                  const std::string &extension) {
  if (source.name().ends_with(extension) && isVerbatim(source))
    return fs::absolute(source.name());
  const char *folder = std::getenv("TMPDIR");
  std::string path = fmt::format(
      "{}/bough-XXXXXX{}", folder && *folder ? folder : "/tmp", extension);
  close(orThrow(mkostemps(path.data(), extension.size(), O_CLOEXEC),
                "make a temporary copy; set TMPDIR"));
  Copy = path;
  std::ofstream out(Copy, std::ios::binary);
  for (auto bytes = source.readSome(); out && !bytes.empty();
       bytes = source.readSome())
    out << bytes;
  orThrow(out.flush() ? 0 : -1, "write " + Copy);
  return Copy;
}

void convert(Source &source, const Converter &converter,
             const std::function<void(Source &)> &consume) {
  SeekableFile file;
  Subprocess running =
      start(converter, converter.path.empty()
                           ? file.pathFor(source, converter.extension)
                           : converter.path);
  Source text(source.name(), [&](char *data, std::size_t size) {
    size = running.read(data, size);
    if (size == 0 && running.wait() != 0)
      throw Error(fmt::format("`{}` cannot read it: {}", converter.command[0],
                              firstMessage(running.messages())));
    return size;
  });
  consume(text);
}

Profile readConverted(Source &source, const Converter &converter,
                      const std::function<Profile(Source &)> &read) {
  Profile profile;
  convert(source, converter, [&](Source &text) {
    profile = read(text);
    if (std::string warning = text.skippedLines(); !warning.empty())
      profile.metadata().warnings.insert(fmt::format(
          "{} of what `{}` printed", warning, converter.command[0]));
  });
  return profile;
}

} // namespace bough
