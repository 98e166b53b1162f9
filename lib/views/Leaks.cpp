#include "bough/views/Leaks.h"

#include "sidedata/Memory.h"
#include "views/Asking.h"
#include "views/Json.h"

#include <algorithm>

namespace bough::views {

Leaks leaks(const Profile &profile, const Selection &selection) {
  Leaks view{select(profile, selection, {&metrics::Leaked})};
  side::Attached all = view.profile.attachments();
  std::map<std::pair<bool, ContextId>, Leaks::Row> found;
  for (const auto &[context, held, bytes] : side::read<side::HeldBytes>(all))
    found[{held.isProgram(), context}].bytes += bytes;
  for (const auto &[context, held, blocks] : side::read<side::HeldBlocks>(all))
    found[{held.isProgram(), context}].blocks += blocks;

  for (const auto &[key, row] : found)
    if (auto [isProgram, context] = key; context != Root)
      (isProgram ? view.program : view.runtime)
          .push_back({context, row.bytes, row.blocks});
  for (std::vector<Leaks::Row> *rows : {&view.program, &view.runtime})
    std::ranges::stable_sort(*rows, std::greater(), &Leaks::Row::bytes);
  return view;
}

void writeJson(std::ostream &out, const Leaks &view, Spelling spelling) {
  Json json(out, view.profile, spelling);
  json.object([&] {
    json.header(view);
    auto describe = [&](const Leaks::Row &row) {
      json.path(row.context);
      json.field("bytes", row.bytes);
      json.field("blocks", row.blocks);
    };
    json.objects("leaks", view.program, describe);
    json.objects("runtime", view.runtime, describe);
  });
}

} // namespace bough::views
