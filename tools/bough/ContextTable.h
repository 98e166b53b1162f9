#ifndef BOUGH_TOOLS_CONTEXTTABLE_H
#define BOUGH_TOOLS_CONTEXTTABLE_H

#include "Presenter.h"
#include "Terminal.h"
#include "bough/views/Tree.h"

namespace bough::cli {

/// Rows of contexts, with their costs and counts.
class ContextTable {
public:
  explicit ContextTable(const Presenter &show);

  /// `label` is the name, with whatever indentation.
  void add(const views::ContextRow &row, std::string label);
  /// A row that stands for several contexts.
  void addRest(Value cost, std::string label);
  void print(std::ostream &out) const { Rows.print(out); }

private:
  const Presenter &Shown;
  Table Rows;
};

} // namespace bough::cli

#endif
