#include "support/Subprocess.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace bough {

static std::vector<char *> toPointers(std::span<const std::string> words) {
  std::vector<char *> pointers;
  for (const std::string &word : words)
    pointers.push_back(const_cast<char *>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

static std::vector<std::string>
environmentWith(const std::map<std::string, std::string> &additions) {
  std::vector<std::string> entries;
  for (char **entry = environ; *entry; ++entry)
    if (!additions.contains({*entry, std::strcspn(*entry, "=")}))
      entries.emplace_back(*entry);
  for (const auto &[name, value] : additions)
    entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

SpawnError::SpawnError(const std::string &program, int number)
    : Error(fmt::format("cannot run {}: {}", program, std::strerror(number))),
      cause(std::strerror(number)) {}

Subprocess::Descriptor::~Descriptor() {
  if (number >= 0)
    close(number);
}

Subprocess::Subprocess(std::span<const std::string> command,
                       const Options &options) {
  std::vector<std::string> environment = environmentWith(options.environment);
  Descriptor writeEnd;
  if (options.capture) {
    // Messages go to a file, as a second pipe could fill while we read the
    // first.
    Messages.number = memfd_create("messages", MFD_CLOEXEC);
    int ends[2];
    if (Messages.number < 0 || pipe2(ends, O_CLOEXEC) != 0)
      throw SpawnError(command.front(), errno);
    Output.number = ends[0];
    writeEnd.number = ends[1];
  }

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (options.capture) {
    posix_spawn_file_actions_adddup2(&actions, writeEnd.number, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, Messages.number, STDERR_FILENO);
  }
  int error =
      posix_spawnp(&Child, command.front().c_str(), &actions, nullptr,
                   toPointers(command).data(), toPointers(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error)
    throw SpawnError(command.front(), error);
}

Subprocess::~Subprocess() {
  if (Child != 0)
    kill(Child, SIGKILL);
  wait();
}

std::size_t Subprocess::read(char *data, std::size_t size) {
  return std::max<ssize_t>(
      TEMP_FAILURE_RETRY(::read(Output.number, data, size)), 0);
}

std::string Subprocess::messages() const {
  std::string text(400, '\0');
  text.resize(std::max<ssize_t>(
      pread(Messages.number, text.data(), text.size(), 0), 0));
  return text;
}

int Subprocess::wait() {
  if (Child != 0)
    TEMP_FAILURE_RETRY(waitpid(Child, &Status, 0));
  Child = 0;
  return Status;
}

} // namespace bough
