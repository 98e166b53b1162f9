#include "ContextTable.h"

namespace bough::cli {

ContextTable::ContextTable(const Presenter &show)
    : Shown(show),
      Rows({"inclusive", "", "self", "calls", "iterations", "context"}) {}

void ContextTable::add(const views::ContextRow &row, std::string label) {
  Rows.add({Shown.format(row.inclusive), Shown.share(row.inclusive),
            Shown.showsCount() || row.self == 0 ? "" : Shown.format(row.self),
            formatCount(row.calls), formatCount(row.iterations),
            std::move(label)});
}

void ContextTable::addRest(Value cost, std::string label) {
  Rows.add(
      {Shown.format(cost), Shown.share(cost), "", "", "", std::move(label)},
      Style::Faint);
}

} // namespace bough::cli
