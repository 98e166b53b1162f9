#include "Command.h"
#include "Terminal.h"
#include "bough/Error.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fmt/format.h>
#include <iostream>
#include <malloc.h>

namespace bough::cli {

std::vector<CommandInfo> &commands() {
  static std::vector<CommandInfo> all;
  return all;
}

/// A command makes and drops many columns of some megabytes. By default each
/// goes back to the kernel, and the next is paid for in page faults.
static void reuseFreedMemory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}

const char Introduction[] =
    R"(Bough shows which chain of calls and loops did how much work.

  bough-cc -O2 app.c -o app      build with Bough (bough-c++ for C++)
  bough record -- ./app          run, and store profile.bough
  bough top                      see where the time went
)";

std::string_view headingOf(Topic topic) {
  constexpr const char *headings[] = {
      "Record",        "Where did it go?",     "Look deeper",
      "What changed?", "Sum, shrink, convert", "Set up"};
  return headings[static_cast<int>(topic)];
}

static void printUsage(std::ostream &out) {
  out << Introduction;
  const CommandInfo *previous = nullptr;
  for (const CommandInfo &command : commands()) {
    if (!previous || previous->topic != command.topic)
      out << '\n' << headingOf(command.topic) << '\n';
    out << fmt::format("  {:<12}{}\n", command.name, command.summary);
    previous = &command;
  }
  out << "\n`bough COMMAND --help` explains a command.\n";
}

static int dispatch(std::vector<std::string> words) {
  std::ranges::sort(commands(), {}, [](const CommandInfo &command) {
    return std::tie(command.topic, command.name);
  });
  if (words.empty()) {
    printUsage(std::cerr);
    return Failure;
  }
  if (words[0] == "help" && words.size() == 2)
    words = {words[1], "--help"};
  if (words[0] == "help" || words[0] == "--help" || words[0] == "-h") {
    printUsage(std::cout);
    return Done;
  }
  if (words[0] == "--version") {
    std::cout << "bough " BOUGH_VERSION "\n";
    return Done;
  }

  auto info = std::ranges::find(commands(), words[0], &CommandInfo::name);
  if (info == commands().end())
    throw Error(fmt::format("there is no command \"{}\"; see `bough --help`",
                            words[0]));
  std::unique_ptr<Command> command = info->create();
  Options options("bough " + info->name, info->summary, info->details);
  command->declare(options);
  words.erase(words.begin());
  return options.parse(std::move(words)) ? command->run() : Done;
}

} // namespace bough::cli

int main(int argc, char **argv) {
  using namespace bough;
  std::ios::sync_with_stdio(false);
  cli::reuseFreedMemory();
  try {
    int status = cli::dispatch({argv + 1, argv + argc});
    if (!std::cout.flush())
      throw Error(fmt::format("cannot write standard output: {}",
                              std::strerror(errno)));
    return status;
  } catch (const std::bad_alloc &) {
    cli::printError("out of memory");
  } catch (const std::exception &error) {
    cli::printError(error.what());
  }
  return cli::Failure;
}
