#ifndef BOUGH_TOOLS_OPTIONS_H
#define BOUGH_TOOLS_OPTIONS_H

#include "support/Numbers.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace bough::cli {

/// What a command takes, from which its manual page and completion are made.
struct Usage {
  struct Entry {
    /// A positional argument has a single name, without a dash.
    std::vector<std::string> names;
    /// What the help calls its value. A flag has none.
    std::string kind;
    std::string help, group;
    std::vector<std::string> choices;
  };

  std::string command; ///< As it is typed: "bough top".
  std::string summary, details;
  std::string operands; ///< What follows the options: " OLD NEW".
  std::vector<Entry> entries;
  bool runsProgram = false;
};

/// An option that picks an enumerator by name. The first is the default.
template <typename Enum>
struct Choice {
  std::vector<std::string> all;
  std::string name;

  Enum value() const {
    return static_cast<Enum>(std::ranges::find(all, name) - all.begin());
  }
};

/// The arguments of one command. This keeps CLI11, which takes seconds to
/// compile, out of all files but one.
class Options {
public:
  /// Takes a value, or throws an Error that says what was expected.
  using Handler = std::function<void(const std::string &)>;

  /// `command` is as it is typed: "bough top".
  Options(const std::string &command, const std::string &summary,
          const std::string &details);
  ~Options();

  /// Lists the options that follow under this heading.
  void group(const std::string &heading);

  // `names` are such as "-o,--output", and `kind` is the value's name in help.
  void flag(const std::string &names, bool &target, const std::string &help);
  void text(const std::string &names, const std::string &kind,
            std::string &target, const std::string &help);
  void count(const std::string &names, std::size_t &target,
             const std::string &help);
  void choice(const std::string &names, const std::vector<std::string> &choices,
              std::string &target, const std::string &help);
  /// The same, where the choices name the enumerators of `Enum` in order.
  template <typename Enum>
  void choice(const std::string &names, const std::vector<std::string> &choices,
              Choice<Enum> &target, const std::string &help) {
    target.all = choices;
    target.name = choices.front();
    choice(names, choices, target.name, help);
  }
  /// `handle` is called each time the option is given.
  void each(const std::string &names, const std::string &kind,
            const Handler &handle, const std::string &help);

  /// A required positional argument.
  void argument(const std::string &name, std::string &target,
                const std::string &help);
  /// Any number of positional arguments.
  void arguments(const std::string &name, std::vector<std::string> &target,
                 const std::string &help);
  /// All that follows `--` or the first word that is no option, untouched.
  void commandLine(std::vector<std::string> &target);

  const Usage &usage() const;

  /// Parses the arguments. Returns false if they asked for help, which has then
  /// been printed.
  bool parse(std::vector<std::string> words);

private:
  struct State;
  std::unique_ptr<State> Self;
};

/// Splits "NAME=VALUE".
std::pair<std::string, std::string> parseAssignment(const std::string &text);

} // namespace bough::cli

#endif
