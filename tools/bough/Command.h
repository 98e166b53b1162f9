#ifndef BOUGH_TOOLS_COMMAND_H
#define BOUGH_TOOLS_COMMAND_H

#include "Options.h"

#include <memory>

namespace bough::cli {

enum ExitStatus { Done = 0, Regressed = 1, Failure = 2 };

class Command {
public:
  virtual ~Command() = default;
  virtual void declare(Options &options) = 0;
  /// Returns the exit status. An Error becomes a message and status 2.
  virtual int run() = 0;
};

/// The headings of `bough --help`, in order.
enum class Topic {
  Recording,
  Viewing,
  Measuring,
  Comparing,
  Converting,
  Setup
};

struct CommandInfo {
  Topic topic;
  std::string name;
  std::string summary;
  /// Ends the command's `--help`: how to read its output, and examples.
  std::string details;
  std::unique_ptr<Command> (*create)() = nullptr;
};

/// What `bough --help` and the manual begin with.
extern const char Introduction[];
std::string_view headingOf(Topic topic);

std::vector<CommandInfo> &commands();

/// What a command would take, were it run.
inline Usage usageOf(const CommandInfo &info) {
  std::unique_ptr<Command> command = info.create();
  Options options("bough " + info.name, info.summary, info.details);
  command->declare(options);
  return options.usage();
}

/// A static object of this type adds a command.
template <typename CommandType>
struct Register {
  explicit Register(CommandInfo info) {
    info.create = []() -> std::unique_ptr<Command> {
      return std::make_unique<CommandType>();
    };
    commands().push_back(std::move(info));
  }
};

} // namespace bough::cli

#endif
