#include "ContextTable.h"

#include <fmt/format.h>
#include <ostream>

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

std::string ContextTable::nameChain(std::span<const FrameId> frames,
                                    char arrow) {
  constexpr std::size_t width = 60;
  if (frames.size() == 1)
    return Shown.name(frames.front());
  Arrow = arrow;
  const std::string separator{' ', arrow, ' '};
  std::vector<std::string> names;
  for (FrameId frame : frames)
    names.push_back(Shown.name(frame));
  if (std::string whole = join(names, separator);
      whole.size() <= width || names.size() <= 3)
    return whole;

  // A loop's name does not say which function it is in.
  const bool endsInScope =
      arrow == '>' && Shown.profile.frames()[frames.back()].isScope();
  if (endsInScope &&
      frames.front() != Shown.profile.frames()[frames.back()].owner)
    names.back() = Shown.loopName(frames.back());
  return fmt::format("{1}{0}({2} more){0}{3}", separator, names.front(),
                     grouped(names.size() - 2), names.back());
}

void ContextTable::print(std::ostream &out, std::string_view unfolding) const {
  Rows.print(out);
  if (Arrow)
    out << styled(fmt::format("A chain `a {} b` has the figures of its end; {} "
                              "shows each step",
                              Arrow, unfolding),
                  Style::Faint, out)
        << '\n';
}

} // namespace bough::cli
