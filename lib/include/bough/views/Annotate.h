#ifndef BOUGH_VIEWS_ANNOTATE_H
#define BOUGH_VIEWS_ANNOTATE_H

#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct AnnotateOptions {
  /// Chooses the functions, as a pattern of findFrames(). If it is empty, all
  /// are chosen.
  std::string function;
  /// Gives the instructions of machine functions, rather than source lines.
  bool assembly = false;
  /// How many of the heaviest machine functions to disassemble, or zero for
  /// all.
  std::size_t listings = 2;
};

struct Annotation : View {
  static constexpr SystemFrames UsualSystem = SystemFrames::Show;

  /// The calls that one line makes to one function, as in a CallSite.
  struct Call {
    FrameId callee;
    Value calls = 0, cost = 0;
    bool estimated = false;
  };

  struct Line {
    Value value = 0;
    /// How often the line ran. It is none if lines were not counted, or if this
    /// one has no code.
    std::optional<Value> executions;
    /// The heaviest first.
    std::vector<Call> calls;
  };

  /// The lines of one function in one file, summed over its contexts. They
  /// include those of the frames that a filter has hidden in it.
  struct Function {
    FrameId function;
    std::string file;
    Value value = 0;
    std::map<std::uint32_t, Line> lines;
  };

  struct Instruction {
    std::uint64_t address = 0;
    std::string text, file;
    std::uint32_t line = 0;
    Value value = 0;
  };

  /// A machine function.
  struct Symbol {
    std::string name, module;
    Value value = 0;
    std::vector<Instruction> instructions;
  };

  /// The metric that the values are in. It differs from `metric` only if the
  /// selection names none and the default metric is not known by line.
  MetricId byLine;
  /// The greatest value first.
  std::vector<Function> functions;
  std::vector<Symbol> symbols;
  /// How many machine functions have a value, including those that were not
  /// disassembled.
  std::size_t symbolCount = 0;
};

/// What does each line or instruction cost? System frames are shown by default.
/// If instructions are asked for, it throws if a module is gone or has been
/// rebuilt.
Annotation annotate(const Profile &profile, const Selection &selection = {},
                    const AnnotateOptions &options = {});

void writeJson(std::ostream &out, const Annotation &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
