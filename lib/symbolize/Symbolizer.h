// Looks addresses up in the files that a process ran.

#ifndef BOUGH_SYMBOLIZE_SYMBOLIZER_H
#define BOUGH_SYMBOLIZE_SYMBOLIZER_H

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace bough {

class InstructionSet;

/// An executable or a shared library, with enough to tell whether the file that
/// is now at its path is still the same one.
struct ModuleFile {
  std::string path;
  /// In hexadecimal. If there is none, the file's size and time identify it.
  std::string buildId;
  uint64_t fileBytes = 0, modifiedNanos = 0;
};

/// Where the code at an address stands in one function.
struct SourcePoint {
  std::string function; ///< The linkage name.
  std::string file;
  uint32_t line;
  uint32_t scope; ///< As in `abi::FrameInfo`.
  uint64_t unit;  ///< Tells the module's compilation units apart.
};

class Binary {
public:
  /// Never throws. If the file is gone or has been replaced, problem() says so.
  explicit Binary(const ModuleFile &module);
  ~Binary();

  /// Says why the file cannot be used, as the end of a sentence, or is empty if
  /// it can. Even without the file, a debug file that was found by its build ID
  /// may give symbols and lines.
  const std::string &problem() const { return trouble; }
  /// Warnings about the debug files that the look-ups so far needed and could
  /// not use.
  const std::set<std::string> &warnings() const;
  /// Only this and sourceAt() read DWARF, which is slow in a large library.
  bool hasLineTables() const;

  /// The machine function at `address`, or nothing.
  std::string symbolAt(uint64_t address) const;
  /// That function's address and code.
  std::pair<uint64_t, std::string_view> functionAround(uint64_t address) const;
  /// Null if the file is gone, or is for an unknown machine.
  const InstructionSet *instructionSet() const;
  /// Whether the instruction that ends at `address` is a system call.
  bool followsSystemCall(uint64_t address) const;
  /// Returns the name of the function that is called by the instruction which
  /// ends at `address`, if it names one, and whether the dynamic linker
  /// resolves that name.
  std::pair<std::string, bool> calleeBefore(uint64_t address) const;
  /// The function that the linker's stub around `address` jumps to, or nothing.
  std::string targetOfStub(uint64_t address) const;
  /// The variable at `address`, or nothing; and how far into it that is.
  std::pair<std::string, uint64_t> variableAt(uint64_t address) const;
  /// The machine function, and then each one inlined into the one before.
  std::vector<SourcePoint> sourceAt(uint64_t address) const;

private:
  struct State;
  std::unique_ptr<State> state;
  std::string trouble;
};

/// Opens each file once for all the processes of a run.
class Symbolizer {
public:
  const Binary &open(const ModuleFile &module) {
    return binaries
        .try_emplace({module.path, module.buildId, module.modifiedNanos},
                     module)
        .first->second;
  }

  void addWarningsTo(std::set<std::string> &warnings) const {
    for (const auto &[key, binary] : binaries)
      warnings.insert(binary.warnings().begin(), binary.warnings().end());
  }

private:
  std::map<std::tuple<std::string, std::string, uint64_t>, Binary> binaries;
};

} // namespace bough

#endif
