#include "Outline.h"

#include "Parts.h"
#include "bough/Traversal.h"

namespace bough::report {

Outline::Outline(const Profile &tree, Ranking<ContextId> ranking,
                 std::size_t room)
    : Tree(tree), RowOf(tree.size(), -1) {
  for (ContextId context : tree.contextsBottomUp())
    ranking.claim(tree.parent(context), ranking.weight(context));
  std::vector<ContextId> kept = ranking.heaviest(room + 1);
  Omitted = tree.size() - kept.size();

  for (ContextId context : kept)
    RowOf[context] = 0;
  for (ContextId context : kept) {
    std::uint32_t depth =
        context == Root ? 0 : Rows[RowOf[tree.parent(context)]].depth + 1;
    RowOf[context] = Rows.size();
    Rows.push_back({context, depth});
    for (ContextId child : Children(tree, context))
      if (RowOf[child] < 0) {
        Rows.push_back({context, depth + 1, /*isRest=*/true});
        break;
      }
  }
}

void Outline::write(JsonWriter &json, FrameTable &frames) const {
  json.field("contexts", Tree.size() - 1);
  json.field("omitted", Omitted);
  writeColumn(json, "depth", Rows, &Row::depth);
  writeColumn(json, "frame", Rows, [&](const Row &row) {
    return frames.row(row.isRest || row.context == Root
                          ? FrameId()
                          : Tree.frameId(row.context));
  });
}

void Outline::writeOwn(JsonWriter &json, std::string_view name,
                       const Column<ContextId, Value> &figures) const {
  writeColumn(json, name, Rows, [&](const Row &row) {
    return row.isRest || figures.empty() ? 0 : figures[row.context];
  });
}

void Outline::writeCosts(JsonWriter &json, const Column<ContextId, Value> &self,
                         const Column<ContextId, Value> &inclusive) const {
  std::vector<Value> rest(Rows.size());
  for (const Row &row : Rows)
    if (row.isRest)
      for (ContextId child : Children(Tree, row.context))
        if (RowOf[child] < 0)
          rest[RowOf[row.context]] += inclusive[child];
  for (auto [name, column] :
       {std::pair("self", &self), std::pair("inclusive", &inclusive)})
    writeColumn(json, name, Rows, [&](const Row &row) {
      return row.isRest ? rest[RowOf[row.context]] : (*column)[row.context];
    });
}

} // namespace bough::report
