// What `sharing` and `patterns` have in common.

#ifndef BOUGH_TOOLS_SHARINGCOMMAND_H
#define BOUGH_TOOLS_SHARINGCOMMAND_H

#include "ViewCommand.h"
#include "bough/views/Sharing.h"

#include <fmt/format.h>

namespace bough::cli {

template <typename Answer,
          Answer (*Ask)(const Profile &, const views::Selection &)>
class SharingCommand : public ViewCommand<Answer> {
protected:
  Answer read(const Inputs &inputs) final {
    const Profile profile = inputs.load();
    try {
      return Ask(profile, inputs.selection());
    } catch (const Error &error) {
      throw Error(join(inputs.paths(), ", ") + ": " + error.what());
    }
  }

  /// The total, and the limitation if there is one.
  static void printHeader(const views::SharingSummary &shared,
                          std::ostream &out) {
    out << styled(fmt::format("communicated: {}{}",
                              shared.exact ? "" : "about ",
                              formatBytes(shared.bytes)),
                  Style::Bold, out);
    if (shared.errorBytes)
      out << " ± " << formatBytes(shared.errorBytes);
    out << fmt::format(" by {} in {}\n\n", counted(shared.threads, "thread"),
                       describeRuns(shared.profile.metadata()));
    if (!shared.limitation.empty())
      out << shared.limitation << '\n';
  }
};

} // namespace bough::cli

#endif
