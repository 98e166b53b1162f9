// The views. Each returns its JSON form, so that Python cannot come to differ
// from the commands. An enumeration is passed as its number.

#include "Binding.h"
#include "bough/views/Advice.h"
#include "bough/views/Annotate.h"
#include "bough/views/BottomUp.h"
#include "bough/views/Callers.h"
#include "bough/views/Check.h"
#include "bough/views/Coverage.h"
#include "bough/views/Diff.h"
#include "bough/views/Graph.h"
#include "bough/views/Growth.h"
#include "bough/views/History.h"
#include "bough/views/Info.h"
#include "bough/views/Latency.h"
#include "bough/views/Leaks.h"
#include "bough/views/Locks.h"
#include "bough/views/Loops.h"
#include "bough/views/Mix.h"
#include "bough/views/Patterns.h"
#include "bough/views/Ranks.h"
#include "bough/views/Sharing.h"
#include "bough/views/Threads.h"
#include "bough/views/Top.h"
#include "bough/views/Tree.h"

#include <sstream>

namespace bough::python {
namespace {

using Strings = std::vector<std::string>;

/// The options that all views have, and a member for each view.
class Viewer {
public:
  Viewer(Text metric, const Strings &focus, const Strings &ignore,
         const Strings &hide, const Strings &showFrom, Text thread,
         std::optional<int> system, bool loops, std::size_t depth,
         std::optional<int> split, bool underCreator, bool fullNames, Text tag)
      : Chosen{.metric = metric,
               .focus = focus,
               .ignore = ignore,
               .hide = hide,
               .showFrom = showFrom,
               .thread = thread,
               .loops = loops,
               .depth = depth,
               .tag = tag,
               .underCreator = underCreator},
        Spelling(fullNames ? views::Spelling::Full
                           : views::Spelling::Exported) {
    if (system)
      Chosen.system = SystemFrames(*system);
    if (split)
      Chosen.split = Split(*split);
  }

  /// For the views that have no options of their own.
  template <typename View,
            View (*Ask)(const Profile &, const views::Selection &)>
  std::string plain(const Profile &profile) const {
    return json(Ask(profile, Chosen));
  }

  std::string top(const Profile &profile, int by, int order) const {
    using Options = views::TopOptions;
    return json(
        views::top(profile, Chosen, {Options::By(by), Options::Order(order)}));
  }

  std::string bottomUp(const Profile &profile) const {
    return json(views::bottomUp(profile, Chosen));
  }

  std::string loops(const Profile &profile, int order) const {
    return json(views::loops(profile, Chosen, views::Loops::Order(order)));
  }

  std::string callers(const Profile &profile, Text name) const {
    return json(views::callers(profile, name, Chosen));
  }

  std::string graph(const Profile &profile, double minShare,
                    std::size_t maxNodes) const {
    return json(views::graph(profile, Chosen, {minShare, maxNodes}));
  }

  std::string annotate(const Profile &profile, Text function, bool assembly,
                       std::size_t listings) const {
    return json(
        views::annotate(profile, Chosen, {function, assembly, listings}));
  }

  std::string coverage(const Profile &profile, bool systemHeaders) const {
    return json(views::coverage(profile, Chosen, systemHeaders));
  }

  std::string advise(const Profile &profile, const Strings &remarks) const {
    return json(views::advise(profile, Chosen, remarks));
  }

  std::string ranksOfFiles(const Strings &paths) const {
    return json(views::ranks(paths, Chosen));
  }

  std::string diff(const Profile &before, const Profile &after, int by,
                   bool normalize) const {
    return json(views::diff(before, after, Chosen,
                            {views::DiffOptions::By(by), normalize}));
  }

  std::string check(const Profile &before, const Profile &after,
                    std::optional<double> threshold, std::optional<Value> floor,
                    Text each) const {
    return json(views::check(before, after, Chosen, {threshold, floor, each}));
  }

  std::string history(const Strings &paths, Text context,
                      std::optional<double> threshold,
                      const Properties &parameters) const {
    return json(views::history(paths, Chosen,
                               {context, threshold, parameters, Spelling}));
  }

  std::string growth(const std::vector<Profile> &profiles, Text parameter,
                     const std::vector<double> &sizes) const {
    return json(views::growth(profiles, Chosen, {parameter, sizes}));
  }

private:
  template <typename View>
  std::string json(const View &view) const {
    std::ostringstream out;
    if constexpr (requires { writeJson(out, view, Spelling); })
      writeJson(out, view, Spelling);
    else
      writeJson(out, view);
    return std::move(out).str();
  }

  views::Selection Chosen;
  views::Spelling Spelling;
};

} // namespace

void bindViews(py::module_ &module) {
  using OptionalEnum = std::optional<int>;
  using Patterns = const Strings &;
  py::class_<Viewer> viewer(module, "Viewer");
  viewer.def(
      py::init<Text, Patterns, Patterns, Patterns, Patterns, Text, OptionalEnum,
               bool, std::size_t, OptionalEnum, bool, bool, Text>());
  auto bind = [&](const char *name, auto member) {
    viewer.def(name, member, Unlocked());
  };
  bind("top", &Viewer::top);
  bind("tree", &Viewer::plain<views::Tree, views::tree>);
  bind("bottom_up", &Viewer::bottomUp);
  bind("hot", &Viewer::plain<views::Hot, views::hot>);
  bind("loops", &Viewer::loops);
  bind("callers", &Viewer::callers);
  bind("graph", &Viewer::graph);
  bind("info", &Viewer::plain<views::Info, views::info>);
  bind("annotate", &Viewer::annotate);
  bind("latency", &Viewer::plain<views::Latency, views::latency>);
  bind("coverage", &Viewer::coverage);
  bind("mix", &Viewer::plain<views::Mix, views::mix>);
  bind("leaks", &Viewer::plain<views::Leaks, views::leaks>);
  bind("threads", &Viewer::plain<views::Threads, views::threads>);
  bind("locks", &Viewer::plain<views::Locks, views::locks>);
  bind("advise", &Viewer::advise);
  bind("sharing", &Viewer::plain<views::Sharing, views::sharing>);
  bind("patterns", &Viewer::plain<views::Patterns, views::patterns>);
  bind("ranks", &Viewer::plain<views::Ranks, views::ranks>);
  bind("ranks_of_files", &Viewer::ranksOfFiles);
  bind("diff", &Viewer::diff);
  bind("check", &Viewer::check);
  bind("history", &Viewer::history);
  bind("growth", &Viewer::growth);
}

} // namespace bough::python
