#include "tools/bough-cc/Options.h"

#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace bough::cc {
namespace {

std::string existingList(const std::string &path) {
  if (!std::ifstream(path) || std::filesystem::is_directory(path))
    throw std::runtime_error(path +
                             ": cannot read this list of functions and files");
  return std::filesystem::absolute(path);
}

void readOwnOption(const std::string &option, Options &options) {
  if (const auto path = valueOf(option, "--bough-ignore=")) {
    options.ignoreLists.push_back(existingList(*path));
  } else if (const auto path = valueOf(option, "--bough-only=")) {
    options.onlyLists.push_back(existingList(*path));
  } else if (const auto mode = valueOf(option, "--bough-mode=")) {
    if (!isOneOf(*mode, {
#define BOUGH_MODE(constant, name, help) name,
#include "abi/Modes.def"
                            "off"}))
      throw std::runtime_error("unknown mode '" + *mode +
                               "'; --bough-help lists the modes");
    options.mode = *mode;
  } else if (option == "--bough-help") {
    options.help = true;
  } else {
    throw std::runtime_error("unknown option '" + option +
                             "'; see --bough-help");
  }
}

/// Whether `word` names a response file that Clang can read after we have. A
/// pipe would be empty by then.
bool canBeReadAgain(const std::string &word) {
  std::error_code error;
  return word.starts_with('@') &&
         std::filesystem::is_regular_file(word.substr(1), error);
}

} // namespace

Options readOptions(const Words &commandLine) {
  Options options;
  for (const std::string &given : commandLine) {
    const Words words = expand(given);
    Words forClang;
    for (const std::string &word : words) {
      if (word.starts_with("--bough-"))
        readOwnOption(word, options);
      else
        forClang.push_back(word);
    }
    append(options.spelt, forClang);
    // A response file may exist because the command is too long without it.
    append(options.arguments, forClang == words && canBeReadAgain(given)
                                  ? Words{given}
                                  : forClang);
  }
  return options;
}

} // namespace bough::cc
