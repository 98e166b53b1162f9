#ifndef BOUGH_VIEWS_TOP_H
#define BOUGH_VIEWS_TOP_H

#include "bough/Costs.h"
#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct TopOptions {
  /// What a row is. A symbol is a function of the machine code, with all that
  /// was inlined into it. An address is that of a sampled instruction, or of a
  /// basic block that PIN has timed.
  enum class By : std::uint8_t {
    Function,
    File,
    Module,
    Line,
    Symbol,
    Region,
    Thread,
    Address
  };
  enum class Order : std::uint8_t { Self, Inclusive, Calls };

  By by = By::Function;
  Order order = Order::Self;
};

struct Top : View {
  struct Row {
    /// Set if the row is a function or a region.
    FrameId frame;
    /// Set for any other row. The name of a symbol is mangled.
    std::string name;
    Cost cost;
    Value calls = 0;
  };

  TopOptions::By by = TopOptions::By::Function;
  /// The heaviest first.
  std::vector<Row> rows;
};

/// Which functions, files, lines or threads cost the most?
Top top(const Profile &profile, const Selection &selection = {},
        const TopOptions &options = {});

void writeJson(std::ostream &out, const Top &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
