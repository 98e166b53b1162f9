#ifndef BOUGH_REPORT_OUTLINE_H
#define BOUGH_REPORT_OUTLINE_H

#include "FrameTable.h"
#include "Ranking.h"

namespace bough::report {

/// The part of a tree that a page has room for, in pre-order. Row 0 is Root.
/// Where a context has lost children, one row without a frame stands for them.
class Outline {
public:
  /// Keeps the `room` heaviest contexts, and with each its ancestors.
  Outline(const Profile &tree, Ranking<ContextId> ranking, std::size_t room);

  /// -1 for a context that was left out.
  int row(ContextId context) const { return RowOf[context]; }

  /// Writes the shape of the tree, and how much was left out.
  void write(JsonWriter &json, FrameTable &frames) const;
  /// Writes a figure of each context. The rows that stand for others have none.
  void writeOwn(JsonWriter &json, std::string_view name,
                const Column<ContextId, Value> &figures) const;
  /// Writes the self and inclusive values that follow from `inclusive`. Those
  /// of a context are what they would be if nothing had been left out.
  void writeCosts(JsonWriter &json, const Column<ContextId, Value> &self,
                  const Column<ContextId, Value> &inclusive) const;

private:
  struct Row {
    ContextId context;
    std::uint32_t depth = 0;
    /// Whether this stands for the lost children of `context`.
    bool isRest = false;
  };

  const Profile &Tree;
  std::vector<Row> Rows;
  Column<ContextId, int> RowOf;
  std::size_t Omitted = 0;
};

} // namespace bough::report

#endif
