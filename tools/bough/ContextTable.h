#ifndef BOUGH_TOOLS_CONTEXTTABLE_H
#define BOUGH_TOOLS_CONTEXTTABLE_H

#include "View.h"

namespace bough::cli {

/// Rows of contexts, with their costs and counts.
class ContextTable {
public:
  explicit ContextTable(const View &view);

  Value inclusive(ContextId context) const { return Inclusive[context]; }

  /// `label` is the name, with whatever indentation.
  void add(ContextId context, std::string label);
  /// A row that stands for several contexts.
  void addRest(Value cost, std::string label);
  void print(std::ostream &out) const { Rows.print(out); }

  /// Writes the fields of one context.
  void write(JsonWriter &json, ContextId context) const;

private:
  const View &Shown;
  Column<ContextId, Value> Self, Inclusive;
  Table Rows;
};

} // namespace bough::cli

#endif
