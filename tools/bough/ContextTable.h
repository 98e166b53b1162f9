#ifndef BOUGH_TOOLS_CONTEXTTABLE_H
#define BOUGH_TOOLS_CONTEXTTABLE_H

#include "Presenter.h"
#include "Terminal.h"
#include "views/Outline.h"

namespace bough::cli {

/// Lines of contexts, with their costs and counts.
class ContextTable {
public:
  explicit ContextTable(const Presenter &show);

  /// `label` is the name, with whatever indentation.
  void add(const views::ContextRow &row, std::string label);
  /// The label for a chain of frames, such as `main > (12 more) > run`.
  std::string nameChain(std::span<const FrameId> frames, char arrow = '>');
  /// Prints the table. If it has a chain, a note follows, which says that the
  /// option `unfolding` shows the chain's contexts.
  void print(std::ostream &out, std::string_view unfolding) const;

private:
  const Presenter &Shown;
  Table Rows;
  char Arrow = 0; ///< Zero if there is no chain.
};

} // namespace bough::cli

#endif
