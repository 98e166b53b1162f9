#include "import/Converter.h"

#include "support/Text.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fmt/core.h>
#include <fstream>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bough {
namespace {

namespace fs = std::filesystem;

int orThrow(int result, std::string_view action) {
  if (result < 0)
    throw Error(fmt::format("cannot {}: {}", action, std::strerror(errno)));
  return result;
}

struct Descriptor {
  explicit Descriptor(int number = -1) : number(number) {}
  Descriptor(const Descriptor &) = delete;
  ~Descriptor() { reset(); }

  void reset() {
    if (number >= 0)
      close(std::exchange(number, -1));
  }

  int number;
};

/// A source as a file that another program can seek in: the file that it came
/// from or, after a pipe or decompression, a temporary copy.
class SeekableFile {
public:
  SeekableFile() = default;
  SeekableFile(const SeekableFile &) = delete;
  ~SeekableFile() {
    if (!Copy.empty())
      unlink(Copy.c_str());
  }

  std::string pathFor(Source &source, const std::string &extension) {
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

private:
  static bool isVerbatim(Source &source) {
    if (std::error_code missing; !fs::is_regular_file(source.name(), missing))
      return false;
    std::string start(source.head().size(), '\0');
    std::ifstream(source.name(), std::ios::binary)
        .read(start.data(), start.size());
    return start == source.head();
  }

  std::string Copy;
};

class RunningConverter {
public:
  RunningConverter(const Converter &converter, const std::string &path)
      : Name(converter.command.front()),
        Messages(
            orThrow(memfd_create("messages", MFD_CLOEXEC), "run " + Name)) {
    int ends[2];
    orThrow(pipe2(ends, O_CLOEXEC), "run " + Name);
    Output.number = ends[0];
    Descriptor writeEnd(ends[1]);

    std::vector<const char *> words;
    words.reserve(converter.command.size() + 2);
    for (const std::string &word : converter.command)
      words.push_back(word.c_str());
    words.insert(words.end(), {path.c_str(), nullptr});

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, writeEnd.number, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, Messages.number, STDERR_FILENO);
    int error = posix_spawnp(&Child, words.front(), &actions, nullptr,
                             const_cast<char **>(words.data()), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
      throw Error(fmt::format("this format is read with `{}`, which cannot be "
                              "run: {}; install it (on Debian: apt install {})",
                              Name, std::strerror(error), converter.package));
  }

  ~RunningConverter() {
    if (Child != 0) {
      kill(Child, SIGKILL);
      wait();
    }
  }

  /// Throws in place of the end if the program has failed.
  std::size_t pull(char *data, std::size_t size) {
    ssize_t got = TEMP_FAILURE_RETRY(::read(Output.number, data, size));
    if (got > 0)
      return got;
    if (Child != 0 && wait() != 0)
      throw Error(fmt::format("`{}` cannot read it: {}", Name, firstMessage()));
    return 0;
  }

private:
  int wait() {
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(Child, &status, 0));
    Child = 0;
    return status;
  }

  std::string firstMessage() const {
    char buffer[400];
    ssize_t size = pread(Messages.number, buffer, sizeof buffer, 0);
    for (std::string_view text(buffer, size > 0 ? size : 0); !text.empty();)
      if (auto line = trim(takeUntil(text, '\n'));
          !line.empty() && !line.ends_with(':'))
        return printable(line);
    return "it failed without a message";
  }

  std::string Name;
  Descriptor Messages, Output;
  pid_t Child = 0;
};

} // namespace

Profile readConverted(Source &source, const Converter &converter,
                      const std::function<Profile(Source &)> &read) {
  SeekableFile file;
  RunningConverter running(converter,
                           file.pathFor(source, converter.extension));
  Source text(source.name(), [&](char *data, std::size_t size) {
    return running.pull(data, size);
  });
  Profile profile = read(text);
  if (std::string warning = text.skippedLines(); !warning.empty())
    profile.metadata().warnings.insert(
        fmt::format("{} of what `{}` printed", warning, converter.command[0]));
  return profile;
}

} // namespace bough
