#include "ContextTable.h"
#include "Reading.h"

#include <fmt/format.h>
#include <iostream>

namespace bough::cli {
namespace {

/// Indentation stops where it would leave no room for names.
std::string indent(std::size_t depth) {
  constexpr std::size_t deepest = 24;
  if (depth <= deepest)
    return std::string(2 * depth, ' ');
  return fmt::format("{:>{}} ", fmt::format("[{}]", depth), 2 * deepest + 1);
}

FrameId frameOf(const views::Tree &view, std::size_t row) {
  return view.profile.frameId(view.rows[row].context);
}
FrameId frameOf(const views::BottomUp &view, std::size_t row) {
  return view.rows[row].frame;
}

bool isWhole(const views::Tree &) { return true; }
bool isWhole(const views::BottomUp &view) { return view.isWhole; }

class Tree : public Command {
  void declare(Options &options) override {
    options.flag("--bottom-up", IsBottomUp,
                 "Begin where cost arises, and go on to the callers");
    options.flag("--no-fold", NoFold, "Give each context a row of its own");
    Limit.declare(options);
    Appearance.declare(options);
    Sources.declare(options);
  }

  int run() override {
    const Profile profile = Sources.load();
    if (!IsBottomUp)
      show(views::tree(profile, Sources.selection()));
    else if (Appearance.json || Limit.rows == 0)
      show(views::bottomUp(profile, Sources.selection()));
    else // No screen has room for more, however well they fold.
      show(views::bottomUp(profile, Sources.selection(),
                           1000 * std::min<std::size_t>(Limit.rows, 1000)));
    return Done;
  }

  template <typename View>
  void show(const View &view) const {
    printWarnings(view.profile.metadata());
    if (Appearance.json)
      return writeJson(std::cout, view, Appearance.spelling());

    const Presenter presenter(view, Appearance);
    ContextTable table(presenter);
    std::size_t shown = 0;
    for (const views::OutlineLine &line :
         views::outline(view, {Limit.rows, !NoFold})) {
      std::vector<FrameId> frames;
      for (std::size_t row : line.rows)
        frames.push_back(frameOf(view, row));
      std::string label =
          indent(line.depth) + table.nameChain(frames, IsBottomUp ? '<' : '>');
      if (line.omitted > 0 && isWhole(view))
        label += fmt::format("  (+{})", grouped(line.omitted));
      const auto &last = view.rows[line.rows.back()];
      table.add({{}, last.self, last.inclusive, last.calls, last.iterations},
                std::move(label));
      shown += line.rows.size();
    }
    presenter.printHeader(std::cout,
                          Sources.selection().system == SystemFrames::Collapse);
    table.print(std::cout, "--no-fold");
    if (isWhole(view))
      RowLimit{shown}.printRest(std::cout, view.rows.size(), "context");
    else
      std::cout << styled("Lighter contexts are not shown; --focus narrows the "
                          "tree down",
                          Style::Faint, std::cout)
                << '\n';
  }

  bool IsBottomUp = false, NoFold = false;
  RowLimit Limit{30};
  Presentation Appearance;
  Inputs Sources{views::Tree::UsualSystem};
};

const Register<Tree> Entry(
    {Topic::Viewing, "tree", "The heaviest calling contexts, as a tree",
     R"(A context is a chain of calls and loops. A loop's `calls` is how often it was
reached. Contexts that only pass their cost on share a row, as in
`main > (12 more) > run`. `(+12)` marks a row with 12 contexts below it that are
not shown. JSON is a flat list in which parents come first.

With --bottom-up, the outermost rows are the frames in which cost arises. Each
row below is a caller, with the part of that cost which came through it.

  bough tree --bottom-up --no-loops   the heaviest functions, and their callers
  bough tree --show-from parse        only what lies under `parse`
  bough tree --no-loops --depth 4
  bough tree --split thread           a tree for each thread)"});

} // namespace
} // namespace bough::cli
