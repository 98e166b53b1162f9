#include "measure/Leaks.h"

#include "measure/Vocabulary.h"

#include <algorithm>

namespace bough {

Leaks findLeaks(const Profile &profile) {
  std::map<std::pair<bool, ContextId>, Held> found;
  for (const auto &[name, amount] :
       {std::pair(attachments::HeldBytes, &Held::bytes),
        std::pair(attachments::HeldBlocks, &Held::blocks)})
    forEachAttached(
        profile, name, [&](const Attachment &attachment, const Fields &fields) {
          Held &held = found[{fields.text(0) == "program", attachment.context}];
          held.context = attachment.context;
          held.*amount += attachment.weight;
        });

  Leaks leaks;
  for (const auto &[key, held] : found)
    if (held.blocks > 0 && held.context != Root)
      (key.first ? leaks.program : leaks.runtime).push_back(held);
  for (std::vector<Held> *list : {&leaks.program, &leaks.runtime})
    std::ranges::stable_sort(*list, std::greater(), &Held::bytes);
  return leaks;
}

} // namespace bough
