#include "tools/bough-cc/Invocation.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace bough::cc {
namespace {

using Words = std::vector<std::string>;

bool isOneOf(std::string_view word,
             std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::optional<std::string> valueOf(const std::string &word,
                                   std::string_view prefix) {
  if (!word.starts_with(prefix))
    return std::nullopt;
  return word.substr(prefix.size());
}

bool takesNextWord(std::string_view option) {
  return isOneOf(option, {"-o",
                          "-x",
                          "-D",
                          "-U",
                          "-I",
                          "-L",
                          "-B",
                          "-F",
                          "-T",
                          "-u",
                          "-z",
                          "-e",
                          "-l",
                          "-MF",
                          "-MT",
                          "-MQ",
                          "-MJ",
                          "-include",
                          "-include-pch",
                          "-imacros",
                          "-isystem",
                          "-idirafter",
                          "-iquote",
                          "-iprefix",
                          "-isysroot",
                          "-iwithprefix",
                          "-ivfsoverlay",
                          "-mllvm",
                          "-target",
                          "-Xclang",
                          "-Xlinker",
                          "-Xassembler",
                          "-Xpreprocessor",
                          "-Xanalyzer",
                          "--param",
                          "--sysroot",
                          "--config",
                          "--serialize-diagnostics"});
}

/// Whether the option changes the code in a way that the pass cannot tell.
bool shapesCodeUnseen(std::string_view option) {
  for (const std::string_view macro :
       {"-DNDEBUG", "-D_FORTIFY_SOURCE", "-D_GLIBCXX_ASSERTIONS",
        "-D_GLIBCXX_DEBUG", "-D_LIBCPP_HARDENING_MODE"})
    if (option.substr(0, option.find('=')) == macro)
      return true;
  return option.starts_with("-fsanitize=") || option.starts_with("-stdlib=") ||
         option.starts_with("-mtune=") ||
         option.starts_with("-ftrivial-auto-var-init=") ||
         isOneOf(option,
                 {"-fno-vectorize", "-fno-tree-vectorize", "-fno-slp-vectorize",
                  "-fno-unroll-loops", "-fno-inline", "-fno-inline-functions",
                  "-fno-exceptions", "-fno-strict-aliasing", "-fno-math-errno",
                  "-fno-optimize-sibling-calls", "-fno-jump-tables", "-fwrapv",
                  "-ftrapv"});
}

/// Splits a response file as GCC and Clang do.
Words readWords(const std::string &path) {
  std::ifstream file(path);
  Words words;
  bool inWord = false;
  char quote = 0;
  for (char letter; file.get(letter);) {
    if (!quote && std::isspace(static_cast<unsigned char>(letter))) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true))
      words.emplace_back();
    if (letter == '\\' && file.get(letter))
      words.back() += letter;
    else if (quote ? letter == quote : letter == '"' || letter == '\'')
      quote = quote ? 0 : letter;
    else
      words.back() += letter;
  }
  return words;
}

class Parser {
public:
  /// Returns the words that Clang is to see in place of `word`.
  Words read(const std::string &word, int depth = 0) {
    constexpr int DeepestResponseFile = 16;
    // A pipe can be read only once, and that has to be by Clang.
    if (std::error_code error;
        word.starts_with('@') && depth < DeepestResponseFile &&
        std::filesystem::is_regular_file(word.substr(1), error)) {
      const size_t ownBefore = ownOptions;
      Words expanded;
      for (const std::string &inner : readWords(word.substr(1)))
        std::ranges::move(read(inner, depth + 1), std::back_inserter(expanded));
      // The file may exist because the command line is too long without it.
      return ownOptions == ownBefore ? Words{word} : expanded;
    }
    result.limitsExports |= word.find("-version-script") != word.npos;
    if (!pendingOption.empty()) {
      noteValue(std::exchange(pendingOption, ""), word);
    } else if (word.starts_with("--bough-")) {
      noteOwnOption(word);
      return {};
    } else if (takesNextWord(word)) {
      pendingOption = word;
    } else if (word.starts_with('-') && word != "-") {
      noteOption(word);
    } else if (!word.empty()) {
      result.hasInput |= !isHeader(word);
    }
    return {word};
  }

  Invocation result;

private:
  bool isHeader(const std::filesystem::path &input) const {
    if (language != "none")
      return language.ends_with("-header");
    return isOneOf(input.extension().native(),
                   {".h", ".hh", ".hpp", ".hxx", ".H"});
  }

  void noteValue(std::string_view option, const std::string &value) {
    if (option == "-x")
      language = value;
    else if (option == "-isystem")
      result.systemFolders.push_back(value);
    else if (option == "-l")
      result.namesLibc |= value == "c";
    else if (option == "-D" && shapesCodeUnseen("-D" + value))
      result.codeOptions.push_back("-D" + value);
  }

  void noteOption(const std::string &option) {
    if (isOneOf(option, {"-c", "-S", "-E", "-M", "-MM", "-r", "-Wl,-r",
                         "-Wl,--relocatable", "-fsyntax-only", "--analyze",
                         "--precompile", "--compile", "--assemble",
                         "--preprocess", "-emit-ast"}))
      result.stopsBeforeLink = true;
    else if (isOneOf(option, {"-static", "--static", "-static-pie"}))
      result.isStatic = true;
    else if (isOneOf(option,
                     {"-shared", "--shared", "-Wl,-shared", "-Wl,--shared"}))
      result.isShared = true;
    else if (isOneOf(option, {"-fPIE", "-fpie", "-fno-PIE", "-fno-pie",
                              "-fno-PIC", "-fno-pic"}))
      result.namesExecutableModel = true;
    else if (isOneOf(option, {"-nostdlib", "-nodefaultlibs", "-nolibc"}))
      result.omitsDefaultLibraries = true;
    else if (isOneOf(option, {"-g0", "-ggdb0", "-gline-directives-only"}))
      result.dropsLineTables = true;
    else if (isOneOf(option,
                     {"-g", "-g1", "-g2", "-g3", "-ggdb", "-ggdb1", "-ggdb2",
                      "-ggdb3", "-glldb", "-gmlt", "-gline-tables-only"}) ||
             option.starts_with("-gdwarf"))
      result.dropsLineTables = false;
    if (shapesCodeUnseen(option))
      result.codeOptions.push_back(option);
    for (const std::string_view joined : {"-x", "-isystem", "-l"})
      if (const auto value = valueOf(option, joined))
        noteValue(joined, *value);
  }

  static std::string existingList(const std::string &path) {
    if (!std::ifstream(path) || std::filesystem::is_directory(path))
      throw std::runtime_error(
          path + ": cannot read this list of functions and files");
    return path;
  }

  void noteOwnOption(const std::string &option) {
    ++ownOptions;
    if (const auto path = valueOf(option, "--bough-ignore=")) {
      result.ignoreLists.push_back(existingList(*path));
    } else if (const auto path = valueOf(option, "--bough-only=")) {
      result.onlyLists.push_back(existingList(*path));
    } else if (const auto mode = valueOf(option, "--bough-mode=")) {
      if (!isOneOf(*mode, {
#define BOUGH_MODE(constant, name, help) name,
#include "abi/Modes.def"
                              "off"}))
        throw std::runtime_error("unknown mode '" + *mode +
                                 "'; --bough-help lists the modes");
      result.mode = *mode;
    } else if (option == "--bough-help") {
      result.help = true;
    } else {
      throw std::runtime_error("unknown option '" + option +
                               "'; see --bough-help");
    }
  }

  std::string pendingOption;
  std::string language = "none";
  size_t ownOptions = 0;
};

} // namespace

Invocation parse(std::span<char *const> arguments) {
  Parser parser;
  for (const char *argument : arguments)
    std::ranges::move(parser.read(argument),
                      std::back_inserter(parser.result.arguments));
  return parser.result;
}

} // namespace bough::cc
