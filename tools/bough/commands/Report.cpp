#include "data/Report.h"
#include "Page.h"
#include "Reading.h"
#include "bough/IO.h"
#include "bough/Merge.h"
#include "bough/views/Growth.h"
#include "model/Endings.h"
#include "support/Quantities.h"
#include "support/Text.h"
#include "transform/Tags.h"

#include <algorithm>
#include <fmt/format.h>
#include <iostream>
#include <utility>

namespace bough::cli {
namespace {

/// What the summary says of one run, or of several as far as they agree.
void addFacts(report::Subject &subject) {
  const std::vector<Run> &runs = subject.profile.metadata().runs;
  auto add = [&](const std::string &name, auto describe) {
    std::string value = runs.empty() ? "" : describe(runs.front());
    if (!value.empty() && std::ranges::all_of(runs, [&](const Run &run) {
          return describe(run) == value;
        }))
      subject.facts.emplace_back(name, value);
  };
  add("command", [](const Run &run) { return formatCommand(run.command); });
  add("took", [](const Run &run) {
    return run.wallNanos ? formatNanos(run.wallNanos) : "";
  });
  add("ending", describeEnding);
  add("commit", [](const Run &run) { return run.commit.substr(0, 12); });
  add("parameters", [](const Run &run) {
    std::vector<std::string> parameters;
    for (const auto &[name, value] : run.parameters)
      parameters.push_back(fmt::format("{}={}", name, value));
    return join(parameters, " ");
  });
}

/// The options that take data out of a page or rearrange it, for those who are
/// sent it.
std::string describeFilters(const views::Selection &selection) {
  std::vector<std::string> words;
  auto add = [&](const char *option, const std::string &value) {
    if (!value.empty())
      words.insert(words.end(), {option, value});
  };
  for (const auto &[option, patterns] :
       {std::pair("--focus", &selection.focus),
        std::pair("--ignore", &selection.ignore),
        std::pair("--hide", &selection.hide),
        std::pair("--show-from", &selection.showFrom)})
    for (const std::string &pattern : *patterns)
      add(option, pattern);
  add("--thread", selection.thread);
  add("--tag", selection.tag);
  add("--depth", selection.depth ? std::to_string(selection.depth) : "");
  constexpr const char *Splits[] = {"thread", "process", "tag"};
  add("--split",
      selection.split ? Splits[static_cast<int>(*selection.split)] : "");
  if (selection.underCreator)
    words.emplace_back("--under-creator");
  if (!selection.loops)
    words.emplace_back("--no-loops");
  return formatCommand(words);
}

/// The first parameter of which every run has a value, and three differ.
std::string varyingParameter(const std::vector<Run> &runs) {
  if (runs.empty())
    return "";
  for (const auto &[name, ignored] : runs.front().parameters) {
    std::set<std::string> values;
    std::size_t count = 0;
    for (const Run &run : runs)
      if (auto it = run.parameters.find(name); it != run.parameters.end()) {
        values.insert(it->second);
        ++count;
      }
    if (count == runs.size() && values.size() >= 3)
      return name;
  }
  return "";
}

class Report : public Command {
  void declare(Options &options) override {
    options.text("-o,--output", "FILE", Output,
                 "Where to write the page; - is standard output");
    options.text("--base", "OLD", Base, "Also show what changed since OLD");
    options.flag("--no-source", NoSource, "Leave out the text of source files");
    Sources.declare(options);
  }

  report::Subject describe(const Profile &profile, const Profile &selected,
                           std::string_view prefix) const {
    report::Subject subject{profile, describeRuns(profile.metadata())};
    subject.warnings = views::warningsOf(selected.metadata());
    addFacts(subject);
    printWarnings(selected.metadata(), prefix);
    return subject;
  }

  /// A page without curves is still of use, so a failure is only a warning.
  void addGrowth(report::Request &request) const {
    const std::string &name = request.parameter =
        varyingParameter(request.subject.profile.metadata().runs);
    if (name.empty() || Sources.isOneRun())
      return;
    std::vector<Profile> profiles;
    views::GrowthOptions options{name};
    try {
      loadEach(Sources.paths(),
               [&](const std::string &path, const Profile &it) {
                 options.names.push_back(path);
                 profiles.push_back(it);
               },
               {.keepThreads = request.selection.needsThreads(),
                .keepTags = request.selection.needsTags()});
      request.growth =
          views::growth(profiles, request.selection, options).growth;
    } catch (const Error &error) {
      printWarning(request.subject.warnings.emplace_back(
          fmt::format("no growth curves over {}: {}", name, error.what())));
    }
  }

  int run() override {
    const views::Selection selection = Sources.selection();
    auto partOf = [&](const Profile &whole) {
      return selection.apply(whole, SystemFrames::Collapse);
    };
    Profile profile = Sources.load(/*keepThreads=*/true);
    std::optional<Profile> tagged;
    if (!selection.needsTags() && !tagsOf(profile).empty())
      tagged = std::exchange(profile, sumTags(profile));
    if (tagged && !selection.needsThreads())
      tagged = sumThreads(*tagged);
    Profile selected = partOf(profile);
    report::Request request{
        .subject = describe(profile, selected, ""),
        .tagged = tagged,
        .selection = selection,
        .filters = describeFilters(selection),
        .metric = selected.metrics()[selection.metricIn(selected)].name,
        .source = !NoSource};
    if (!Base.empty()) {
      Profile base = load(Base, {.keepTags = selection.needsTags()});
      request.base = describe(base, partOf(base), Base + ": ");
      request.base->title = fmt::format("{} ({})", Base, request.base->title);
      // Like `bough diff`, a comparison begins with the metric that is exact.
      if (const std::string &cost = metrics::Cost.name;
          selection.metric.empty() && base.findMetric(cost) &&
          selected.findMetric(cost))
        request.metric = cost;
    }
    addGrowth(request);

    std::string data = report::pageData(request);
    replaceFile(Output, [&](std::ostream &out) {
      out << page::BeforeData << data << page::AfterData;
    });
    if (Output != "-")
      std::cerr << printable(Output) << ": a page of " << request.subject.title
                << '\n';
    return Done;
  }

  std::string Output = "report.html", Base;
  bool NoSource = false;
  Inputs Sources{SystemFrames::Collapse};
};

const Register<Report> Entry(
    {Topic::Viewing, "report", "All views in one page that works offline",
     R"(The page is one file, which needs no server and makes no request. It holds the
text of your source files unless you say --no-source. --metric and --system say
where its switches stand at first; the other filters take data out of it.

  bough report                        the newest run here, as report.html
  bough report -o change.html --base before.bough after.bough
  bough report n100.bough n1000.bough n10000.bough      with growth curves)"});

} // namespace
} // namespace bough::cli
