#include "Command.h"
#include "bough/Error.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <iostream>

namespace bough::cli {
namespace {

using Option = Usage::Entry;

std::vector<Option> optionsOf(const Usage &usage) {
  std::vector<Option> options = usage.entries;
  std::erase_if(options,
                [](const Option &it) { return !it.names[0].starts_with('-'); });
  return options;
}

bool takesFile(const Option &option) {
  return option.kind == "FILE" || option.kind == "PATH" || option.kind == "OLD";
}

/// The first line of a help text, with a backslash before each of `special`.
std::string describe(std::string_view help, std::string_view special = "") {
  std::string_view line = takeUntil(help, '\n');
  if (line.ends_with(':') || line.ends_with(','))
    line.remove_suffix(1);
  std::string text;
  for (char letter : line) {
    if (special.find(letter) != std::string_view::npos)
      text += '\\';
    // Every shell takes the result between single quotes.
    text += letter == '\'' ? "'\\''" : std::string(1, letter);
  }
  return text;
}

std::string bashScript() {
  std::vector<std::string> names;
  std::string cases;
  for (const CommandInfo &command : commands()) {
    names.push_back(command.name);
    Usage usage = usageOf(command);
    std::vector<std::string> all;
    for (const Option &option : optionsOf(usage)) {
      all.insert(all.end(), option.names.begin(), option.names.end());
      if (!option.kind.empty() && !takesFile(option))
        cases += fmt::format("  {0}:{1}) words='{2}' files= ;;\n", command.name,
                             join(option.names, " | " + command.name + ':'),
                             join(option.choices, " "));
    }
    cases +=
        fmt::format("  {}:*) options='{}' ;;\n", command.name, join(all, " "));
  }
  return fmt::format(R"sh(# shellcheck shell=bash
_bough() {{
  local current=$2 previous=$3 words='' options='' files=yes
  # Bash splits --option=value at the sign.
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  case ${{COMP_WORDS[1]}}:$previous in
  *:"$1" | help:help) words='{}' options='--help --version' files= ;;
{}  esac
  [[ $current == -* ]] && words=$options
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
  [[ $files ]] || compopt +o default 2>/dev/null
  return 0
}}
complete -o default -F _bough bough
)sh",
                     join(names, " "), cases);
}

std::string zshScript() {
  std::string names, cases;
  for (const CommandInfo &command : commands()) {
    names +=
        fmt::format("    '{}:{}'\n", command.name, describe(command.summary));
    Usage usage = usageOf(command);
    cases += fmt::format("  {}) _arguments -S \\\n", command.name);
    for (const Option &option : optionsOf(usage)) {
      std::string value = ":value: ";
      if (option.kind.empty())
        value = "";
      else if (takesFile(option))
        value = ":file:_files";
      else if (!option.choices.empty())
        value = fmt::format(":value:({})", join(option.choices, " "));
      for (const std::string &name : option.names)
        cases +=
            fmt::format("    '*{}{}[{}]{}' \\\n", name,
                        !value.empty() && name.starts_with("--") ? "=" : "",
                        describe(option.help, "[]:"), value);
    }
    cases += usage.runsProgram ? "    '*::program:_normal' ;;\n"
                               : "    '*:file:_files' ;;\n";
  }
  return fmt::format(R"sh(#compdef bough
_bough() {{
  local -a names=(
{}  )
  if ((CURRENT == 2)) || [[ $words[2] == help ]]; then
    _describe command names
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
# This file is either loaded from $fpath or sourced.
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
  _bough "$@"
else
  compdef _bough bough
fi
)sh",
                     names, cases);
}

std::string fishScript() {
  std::string script;
  for (const CommandInfo &command : commands()) {
    script += fmt::format(
        "complete -c bough -n __fish_use_subcommand -f -a {} -d '{}'\n",
        command.name, describe(command.summary));
    for (const Option &option : optionsOf(usageOf(command))) {
      script +=
          fmt::format("complete -c bough -n '__fish_seen_subcommand_from {}'",
                      command.name);
      for (const std::string &name : option.names)
        script += name.starts_with("--") ? " -l " + name.substr(2)
                                         : " -s " + name.substr(1);
      if (!option.kind.empty())
        script += takesFile(option) ? " -r" : " -x";
      if (!option.choices.empty())
        script += fmt::format(" -a '{}'", join(option.choices, " "));
      script += fmt::format(" -d '{}'\n", describe(option.help, "\\"));
    }
  }
  return script;
}

class Completion : public Command {
  void declare(Options &options) override {
    options.argument("SHELL", Shell, "bash, zsh or fish");
  }

  int run() override {
    if (Shell == "bash")
      std::cout << bashScript();
    else if (Shell == "zsh")
      std::cout << zshScript();
    else if (Shell == "fish")
      std::cout << fishScript();
    else
      throw Error(
          fmt::format("expected bash, zsh or fish, found \"{}\"", Shell));
    return Done;
  }

  std::string Shell;
};

const Register<Completion>
    Entry({Topic::Setup, "completion", "Print a shell's script for the Tab key",
           R"(An installation has them already, where each shell looks for them.

  source <(bough completion bash)
  source <(bough completion zsh)
  bough completion fish | source)"});

} // namespace
} // namespace bough::cli
