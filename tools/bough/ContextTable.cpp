#include "ContextTable.h"

namespace bough::cli {

ContextTable::ContextTable(const View &view)
    : Shown(view), Self(view.profile.selfCost(view.metric)),
      Inclusive(view.profile.inclusive(view.metric)),
      Rows({"inclusive", "", "self", "calls", "iterations", "context"}) {}

void ContextTable::add(ContextId context, std::string label) {
  // A self value that is a count has its own column.
  bool isCount = Shown.description() == metrics::Calls ||
                 Shown.description() == metrics::Iterations;
  Rows.add({Shown.format(Inclusive[context]), Shown.share(Inclusive[context]),
            isCount || Self[context] == 0 ? "" : Shown.format(Self[context]),
            formatCount(Shown.calls(context)),
            formatCount(Shown.iterations(context)), std::move(label)});
}

void ContextTable::addRest(Value cost, std::string label) {
  Rows.add(
      {Shown.format(cost), Shown.share(cost), "", "", "", std::move(label)},
      Style::Faint);
}

void ContextTable::write(JsonWriter &json, ContextId context) const {
  Shown.writeFrame(json, Shown.profile.frameId(context));
  json.field("self", Self[context]);
  json.field("inclusive", Inclusive[context]);
  Shown.writeCounts(json, context);
}

} // namespace bough::cli
