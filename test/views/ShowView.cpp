// bough-show-view VIEW [INPUT | OPTION=VALUE]...: prints a view as JSON, with
// only what any user of the library has. The options are named as in Python.

#include <bough/IO.h>
#include <bough/Merge.h>
#include <bough/views/Advice.h>
#include <bough/views/Annotate.h>
#include <bough/views/BottomUp.h>
#include <bough/views/Callers.h>
#include <bough/views/Check.h>
#include <bough/views/Coverage.h>
#include <bough/views/Diff.h>
#include <bough/views/Graph.h>
#include <bough/views/Growth.h>
#include <bough/views/History.h>
#include <bough/views/Info.h>
#include <bough/views/Latency.h>
#include <bough/views/Leaks.h>
#include <bough/views/Locks.h>
#include <bough/views/Loops.h>
#include <bough/views/Mix.h>
#include <bough/views/Patterns.h>
#include <bough/views/Ranks.h>
#include <bough/views/Sharing.h>
#include <bough/views/Threads.h>
#include <bough/views/Top.h>
#include <bough/views/Tree.h>

#include <algorithm>
#include <iostream>

using namespace bough;

namespace {

class Request {
public:
  explicit Request(std::span<char *> words) {
    for (std::string word : words)
      if (std::size_t sign = word.find('='); sign == std::string::npos)
        Inputs.push_back(word);
      else
        Options[word.substr(0, sign)].push_back(word.substr(sign + 1));
  }

  void show(std::string_view view) {
    views::Selection chosen = selection();
    if (view == "top")
      return print(views::top(profile(), chosen, topOptions()));
    if (view == "tree" && flag("bottom_up"))
      return print(views::bottomUp(profile(), chosen));
    if (view == "tree")
      return print(views::tree(profile(), chosen));
    if (view == "hot")
      return print(views::hot(profile(), chosen));
    if (view == "loops")
      return print(
          views::loops(profile(), chosen,
                       choice<views::Loops::Order>(
                           "sort", {"inclusive", "self", "iterations"})));
    if (view == "callers")
      return print(views::callers(profile(), text("name"), chosen));
    if (view == "graph")
      return print(
          views::graph(profile(), chosen,
                       {number<double>("min_share").value_or(0),
                        number<std::size_t>("max_nodes").value_or(0)}));
    if (view == "info")
      return print(views::info(profile(), chosen));
    if (view == "annotate")
      return print(
          views::annotate(profile(), chosen, {text("function"), flag("asm")}));
    if (view == "latency")
      return print(views::latency(profile(), chosen));
    if (view == "coverage")
      return print(views::coverage(profile(), chosen, flag("system_headers")));
    if (view == "mix")
      return print(views::mix(profile(), chosen));
    if (view == "leaks")
      return print(views::leaks(profile(), chosen));
    if (view == "threads")
      return print(views::threads(profile(), chosen));
    if (view == "locks")
      return print(views::locks(profile(), chosen));
    if (view == "advise")
      return print(views::advise(profile(), chosen, Options["remarks"]));
    if (view == "sharing")
      return print(views::sharing(profile(), chosen));
    if (view == "patterns")
      return print(views::patterns(profile(), chosen));
    if (view == "ranks")
      return print(views::ranks(Inputs, chosen));
    if (view == "diff")
      return print(views::diff(load(Inputs.at(0)), load(Inputs.at(1)), chosen,
                               diffOptions()));
    if (view == "check")
      return print(views::check(
          load(Inputs.at(0)), load(Inputs.at(1)), chosen,
          {number<double>("threshold"), number<Value>("floor"), text("each")}));
    if (view == "history")
      return print(views::history(Inputs, chosen, historyOptions()));
    if (view == "growth")
      return print(views::growth(eachProfile(), chosen, {text("parameter")}));
    throw std::invalid_argument("there is no such view");
  }

private:
  std::string text(const std::string &name) {
    return Options[name].empty() ? "" : Options[name].back();
  }

  bool flag(const std::string &name) { return text(name) == "True"; }

  template <typename Number>
  std::optional<Number> number(const std::string &name) {
    if (text(name).empty())
      return std::nullopt;
    return static_cast<Number>(std::stod(text(name)));
  }

  /// `names` are in the order of the enumeration. The first is the default.
  template <typename Enum>
  Enum choice(const std::string &name,
              std::initializer_list<std::string_view> names) {
    if (text(name).empty())
      return Enum{};
    return Enum(std::ranges::find(names, text(name)) - names.begin());
  }

  views::Selection selection() {
    views::Selection chosen{.metric = text("metric"),
                            .focus = Options["focus"],
                            .ignore = Options["ignore"],
                            .hide = Options["hide"],
                            .showFrom = Options["show_from"],
                            .thread = text("thread"),
                            .loops = text("loops") != "False",
                            .depth = number<std::size_t>("depth").value_or(0),
                            .underCreator = flag("under_creator")};
    if (!text("system").empty())
      chosen.system = choice<SystemFrames>(
          "system", {"show", "collapse", "keep counts", "hide"});
    if (!text("split").empty())
      chosen.split = choice<Split>("split", {"thread", "process"});
    return chosen;
  }

  views::TopOptions topOptions() {
    return {choice<views::TopOptions::By>("by", {"function", "file", "module",
                                                 "line", "symbol", "region",
                                                 "thread", "address"}),
            choice<views::TopOptions::Order>("sort",
                                             {"self", "inclusive", "calls"})};
  }

  views::DiffOptions diffOptions() {
    return {choice<views::DiffOptions::By>(
                "by", {"cause", "context", "function", "edge", "edit"}),
            flag("normalize")};
  }

  views::HistoryOptions historyOptions() {
    return {text("context"), number<double>("threshold"), {}, spelling()};
  }

  views::Spelling spelling() {
    return flag("full_names") ? views::Spelling::Full
                              : views::Spelling::Exported;
  }

  Profile profile() {
    Profile whole = load(Inputs);
    return text("since").empty() ? whole : subtract(whole, load(text("since")));
  }

  std::vector<Profile> eachProfile() const {
    std::vector<Profile> profiles;
    for (const std::string &path : Inputs)
      profiles.push_back(load(path));
    return profiles;
  }

  template <typename View>
  void print(const View &view) {
    if constexpr (requires { writeJson(std::cout, view, spelling()); })
      writeJson(std::cout, view, spelling());
    else
      writeJson(std::cout, view);
  }

  std::vector<std::string> Inputs;
  std::map<std::string, std::vector<std::string>> Options;
};

} // namespace

int main(int argc, char **argv) try {
  if (argc < 2)
    throw Error("name a view");
  Request({argv + 2, argv + argc}).show(argv[1]);
} catch (const Error &error) {
  std::cerr << "error: " << error.what() << '\n';
  return 2;
}
