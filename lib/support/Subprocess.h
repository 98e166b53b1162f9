#ifndef BOUGH_SUPPORT_SUBPROCESS_H
#define BOUGH_SUPPORT_SUBPROCESS_H

#include "bough/Error.h"

#include <map>
#include <span>
#include <string>
#include <sys/types.h>

namespace bough {

/// Thrown where a program cannot be started.
struct SpawnError : Error {
  SpawnError(const std::string &program, int number);
  std::string cause; ///< Such as "No such file or directory".
};

/// Another program, which is killed if it is not waited for.
class Subprocess {
public:
  struct Options {
    /// Variables to add to our own environment, or to replace in it.
    std::map<std::string, std::string> environment;
    /// Sends its output to read() and its errors to messages(), rather than to
    /// where ours go.
    bool capture = false;
  };

  /// Looks the program up on the PATH. No shell sees the words of `command`.
  Subprocess(std::span<const std::string> command, const Options &options);
  ~Subprocess();

  pid_t pid() const { return Child; }

  /// Fills some of a buffer from the captured output. Zero is the end.
  std::size_t read(char *data, std::size_t size);
  /// The beginning of what it has written to standard error.
  std::string messages() const;
  /// Waits for its end, and returns the status as waitpid() gives it.
  int wait();

private:
  /// An open file, which is closed with this object.
  struct Descriptor {
    Descriptor() = default;
    Descriptor(const Descriptor &) = delete;
    ~Descriptor();

    int number = -1;
  };

  Descriptor Output, Messages;
  pid_t Child = 0;
  int Status = 0;
};

} // namespace bough

#endif
