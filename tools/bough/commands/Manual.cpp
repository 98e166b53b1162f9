#include "Command.h"
#include "ManualPage.h"
#include "bough/IO.h"

#include <filesystem>
#include <fmt/format.h>
#include <ostream>

namespace bough::cli {
namespace {

class Manual : public Command {
  void declare(Options &options) override {
    options.argument("FOLDER", Folder, "Where to write them");
  }

  void write(const std::string &name, const Usage &usage) const {
    replaceFile(fmt::format("{}/{}.1", Folder, name),
                [&](std::ostream &out) { out << manualPage(usage); });
  }

  int run() override {
    if (std::error_code error;
        std::filesystem::create_directories(Folder, error), error)
      throw Error(fmt::format("cannot make {}: {}", Folder, error.message()));
    Usage overview{"bough", "Profile C and C++ by calling context",
                   Introduction, " COMMAND [ARGS...]"};
    for (const CommandInfo &command : commands()) {
      std::string page = "bough-" + command.name;
      write(page, usageOf(command));
      overview.entries.push_back(
          {.names = {command.name},
           .help = fmt::format("{}. See `{}`(1).", command.summary, page),
           .group = std::string(headingOf(command.topic))});
    }
    overview.entries.push_back(
        {{"-h", "--help"}, "", "List the commands", "Options"});
    overview.entries.push_back(
        {{"--version"}, "", "Print the version", "Options"});
    write("bough", overview);
    return Done;
  }

  std::string Folder;
};

const Register<Manual> Entry({Topic::Setup, "manual",
                              "Write a manual page for each command",
                              R"(An installation has them already.

  bough manual ~/.local/share/man/man1)"});

} // namespace
} // namespace bough::cli
