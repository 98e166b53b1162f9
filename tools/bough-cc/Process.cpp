#include "tools/bough-cc/Process.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <stdexcept>
#include <sys/wait.h>
#include <unistd.h>

namespace bough::cc {
namespace {

std::vector<char *> pointersTo(Words &command) {
  std::vector<char *> pointers;
  for (std::string &word : command)
    pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

[[noreturn]] void failToRun(const Words &command, int error) {
  throw std::runtime_error("cannot run " + command[0] + ": " +
                           std::strerror(error) +
                           "; BOUGH_CLANG names the compiler");
}

} // namespace

std::string outputOf(Words command) {
  std::array<int, 2> ends;
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    failToRun(command, errno);
  const auto [reading, writing] = ends;

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, writing, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, writing, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null",
                                   O_RDONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command[0].c_str(), &streams, nullptr,
                                 pointersTo(command).data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  close(writing);
  if (error)
    failToRun(command, error);

  std::string output;
  std::array<char, 4096> buffer;
  for (ssize_t size; (size = read(reading, buffer.data(), buffer.size())) > 0;)
    output.append(buffer.data(), size);
  close(reading);
  waitpid(child, nullptr, 0);
  return output;
}

void become(Words command) {
  execvp(command[0].c_str(), pointersTo(command).data());
  failToRun(command, errno);
}

} // namespace bough::cc
