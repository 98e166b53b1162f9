#include "Options.h"

#include "bough/Error.h"
#include "support/Text.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

namespace bough::cli {

struct Options::State {
  CLI::App app;
  std::string group = "Options";
  std::vector<std::string> *commandLine = nullptr;
  Usage usage;

  void note(std::string_view names, const std::string &kind,
            const std::string &help) {
    Usage::Entry &entry = usage.entries.emplace_back();
    entry = {.kind = kind,
             .help = help,
             .group = names.starts_with('-') ? group : "Arguments"};
    while (!names.empty())
      entry.names.emplace_back(takeUntil(names, ','));
  }
};

Options::Options(const std::string &command, const std::string &summary,
                 const std::string &details)
    : Self(std::make_unique<State>()) {
  Self->app.name(command)->description(summary)->footer(details);
  Self->app.get_formatter()->column_width(28);
  Self->app.get_formatter()->label("REQUIRED", "");
  Self->app.set_help_flag("-h,--help", "Show this help");
  Self->usage = {command, summary, details};
  Self->note("-h,--help", "", "Show this help");
}

Options::~Options() = default;

const Usage &Options::usage() const { return Self->usage; }

void Options::group(const std::string &heading) { Self->group = heading; }

void Options::flag(const std::string &names, bool &target,
                   const std::string &help) {
  Self->app.add_flag(names, target, help)->group(Self->group);
  Self->note(names, "", help);
}

void Options::each(const std::string &names, const std::string &kind,
                   const Handler &handle, const std::string &help) {
  CLI::callback_t callback = [handle, name = names.substr(names.find("--"))](
                                 const CLI::results_t &values) {
    try {
      std::for_each(values.begin(), values.end(), handle);
    } catch (const Error &error) {
      throw Error(fmt::format("{}: {}", name, error.what()));
    }
    return true;
  };
  Self->app.add_option(names, std::move(callback), help)
      ->type_name(kind)
      ->take_all()
      ->group(Self->group);
  Self->note(names, kind, help);
}

void Options::text(const std::string &names, const std::string &kind,
                   std::string &target, const std::string &help) {
  each(names, kind, [&](const std::string &value) { target = value; }, help);
}

void Options::count(const std::string &names, std::size_t &target,
                    const std::string &help) {
  each(
      names, "N", [&](const std::string &value) { target = parseCount(value); },
      help);
}

void Options::choice(const std::string &names,
                     const std::vector<std::string> &choices,
                     std::string &target, const std::string &help) {
  auto handle = [&target, choices](const std::string &value) {
    if (std::find(choices.begin(), choices.end(), value) == choices.end())
      throw Error(fmt::format("expected one of {}, found \"{}\"",
                              join(choices, ", "), value));
    target = value;
  };
  std::vector<std::string> shown = choices;
  std::replace(shown.begin(), shown.end(), target, target + " (default)");
  each(names, "WHICH", handle, fmt::format("{}:\n{}", help, join(shown, ", ")));
  Self->usage.entries.back().choices = choices;
}

void Options::argument(const std::string &name, std::string &target,
                       const std::string &help) {
  Self->app.add_option(name, target, help)->type_name("")->required();
  Self->note(name, "", help);
  Self->usage.operands += ' ' + name;
}

void Options::arguments(const std::string &name,
                        std::vector<std::string> &target,
                        const std::string &help) {
  Self->app.add_option(name, target, help)->type_name("");
  Self->note(name, "", help);
  Self->usage.operands += fmt::format(" [{}...]", name);
}

void Options::commandLine(std::vector<std::string> &target) {
  Self->commandLine = &target;
  Self->app.prefix_command();
  Self->usage.operands = " [--] PROGRAM [ARGS...]";
  Self->usage.runsProgram = true;
}

bool Options::parse(std::vector<std::string> words) {
  std::vector<std::string> tail;
  if (Self->commandLine) {
    auto separator = std::find(words.begin(), words.end(), "--");
    tail.assign(separator, words.end());
    words.erase(separator, words.end());
  }
  std::reverse(words.begin(), words.end());
  const std::string &name = Self->app.get_name();
  try {
    Self->app.parse(std::move(words));
  } catch (const CLI::CallForHelp &) {
    std::string help = Self->app.help();
    if (std::string_view usage = "[OPTIONS]"; Self->commandLine)
      help.insert(help.find(usage) + usage.size(), Self->usage.operands);
    std::cout << help;
    return false;
  } catch (const CLI::ParseError &error) {
    throw Error(fmt::format("{}; see `{} --help`", error.what(), name));
  }
  if (!Self->commandLine)
    return true;

  std::vector<std::string> &command = *Self->commandLine;
  command = Self->app.remaining();
  if (!command.empty() && command.front().starts_with('-'))
    throw Error(fmt::format("unknown option {}; see `{} --help`",
                            command.front(), name));
  // After the program's name, a `--` is the program's.
  bool isOurs = command.empty() && !tail.empty();
  command.insert(command.end(), tail.begin() + isOurs, tail.end());
  return true;
}

std::pair<std::string, std::string> parseAssignment(const std::string &text) {
  std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos)
    throw Error(fmt::format("expected NAME=VALUE, found \"{}\"", text));
  return {text.substr(0, equals), text.substr(equals + 1)};
}

} // namespace bough::cli
