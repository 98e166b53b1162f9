#include "Engine.h"
#include "LiveRuns.h"
#include "Measuring.h"
#include "Presenter.h"
#include "Process.h"
#include "Reading.h"
#include "Storing.h"
#include "Vigil.h"
#include "abi/Launchers.h"
#include "bough/IO.h"
#include "bough/Merge.h"
#include "bough/views/Top.h"
#include "model/Endings.h"
#include "support/Git.h"
#include "support/RunProperties.h"
#include "support/Text.h"
#include "transform/Tags.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <filesystem>
#include <fmt/format.h>
#include <iostream>
#include <unistd.h>

namespace bough::cli {
namespace {

/// Our place in a parallel job, if its launcher started us.
struct Placement {
  std::string rank;
  bool hasPeers = false;

  /// Whether we speak for the job, so that the others need not.
  bool leads() const { return !hasPeers || rank == "0"; }
};

Placement findPlacement() {
  const auto [rank, size] = abi::findPlacement([](const char *name) {
    const char *value = std::getenv(name);
    return value && *value ? value : nullptr;
  });
  if (!rank)
    return {};
  return {rank, !size || std::string_view(size) != "1"};
}

/// Where to store the profile, such that the ranks of a job do not collide.
std::string outputOf(const Placement &placement, std::string output) {
  if (output.empty())
    output = placement.hasPeers ? "profile.%r.bough" : "profile.bough";
  if (placement.rank.empty())
    return output;
  for (std::size_t at = 0; (at = output.find("%r")) != std::string::npos;)
    output.replace(at, 2, placement.rank);
  if (placement.hasPeers && output.find(placement.rank) == std::string::npos)
    printWarning(fmt::format("other ranks may overwrite {}; %r in the name "
                             "stands for the rank",
                             output));
  return output;
}

/// Makes one run, as we saw it, of all that a command recorded. A script that
/// starts several programs leaves several.
Profile asOneRun(std::vector<Profile> recorded, Run run) {
  std::vector<Run> parts;
  // Without runs of their own, the threads of all parts belong to the first.
  for (Profile &profile : recorded)
    for (Run &part : std::exchange(profile.metadata().runs, {}))
      parts.push_back(std::move(part));
  for (const Run &part : parts) {
    // A launcher has no rank, though each of the threads under it does. Nor is
    // the whole a part of one process.
    for (const auto &property : part.properties)
      if (property.first != abi::RankProperty &&
          property.first != run_property::Process &&
          property.first != run_property::Part)
        run.properties.insert(property);
    run.parameters.insert(part.parameters.begin(), part.parameters.end());
    // A script may end well although a program that it started was killed.
    if (part.ending == Ending::CutShort && run.ending == Ending::Exited &&
        part.command != run.command)
      run.ending = Ending::CutShort;
  }

  Profile profile = merge(recorded, {.keepThreads = true});
  Metadata &metadata = profile.metadata();
  if (std::ranges::count(parts, Ending::Running, &Run::ending) > 0)
    metadata.warnings.insert(run.properties[run_property::Incomplete] =
                                 "a process was still running when the command "
                                 "ended, and was recorded only up to then");
  metadata.runs = {std::move(run)};
  return profile;
}

void printSummary(const Profile &whole, const std::string &path) {
  Profile profile =
      filter(sumTags(sumThreads(whole)), {.system = SystemFrames::Collapse});
  printWarnings(profile.metadata());
  std::vector<std::string> totals;
  for (const Metric *metric :
       {&metrics::Cpu, &metrics::Cost, &metrics::Calls, &metrics::Iterations})
    if (MetricId id = whole.findMetric(metric->name))
      totals.push_back(whole.description(id).format(whole.total(id)) + ' ' +
                       metric->name);
  if (MetricId id = whole.defaultMetric(); id && !whole.hasContexts())
    totals.insert(totals.begin(),
                  whole.description(id).format(whole.total(id)) + ' ' +
                      printable(whole.metrics()[id].name));
  std::cerr << '\n'
            << styled(printable(path), Style::Bold, std::cerr) << ": "
            << join(totals, ", ") << " in " << describeRuns(profile.metadata())
            << '\n';
  if (profile.metrics().empty())
    return;

  const views::Top top = views::top(profile);
  const Presenter show(top, {});
  Table table({show.metricName(), "", "heaviest functions"});
  for (const views::Top::Row &row : RowLimit{5}.first(top.rows))
    if (Value self = row.cost.self; self > 0)
      table.add({show.format(self), show.share(self), show.name(row.frame)});
  table.print(std::cerr);
  std::cerr << printable(fmt::format("Next: bough {} {}",
                                     profile.hasContexts() ? "hot" : "top",
                                     formatCommand({&path, 1})))
            << '\n';
}

class Record : public Command {
  void declare(Options &options) override {
    options.text("-o,--output", "FILE", Output,
                 "Default: profile.bough, or under mpirun\n"
                 "profile.%r.bough, where %r is the rank");
    declareCompression(options, Compression);
    options.count("--repeat", Repeats,
                  "Run N times, so that diff can tell change from noise");
    options.each(
        "--param", "NAME=VALUE",
        [&](const std::string &text) {
          auto [name, value] = parseAssignment(text);
          Parameters[name] = value;
        },
        "Note a parameter of the run, for `growth`");
    Measurer.declare(options);
    With.declare(options);
    declareDebugFolders(options);
    options.commandLine(Program);
  }

  /// A long run should not end in finding that it cannot be stored.
  void checkArguments() const {
    if (Program.empty())
      throw Error("name the program to run: bough record -- ./app ARGS");
    if (Measurer.isExternal() && !With.empty())
      throw Error("--with needs a program built with Bough, and no --engine; "
                  "so does --rate");
    if (Repeats == 0)
      throw Error("--repeat: expected at least 1");
    Measurer.check(Program.front());
    std::filesystem::path path = std::filesystem::absolute(Output);
    if (std::filesystem::is_directory(path))
      throw Error(fmt::format("cannot write {}: it is a folder", Output));
    if (!std::filesystem::is_other(path) &&
        access(path.parent_path().c_str(), W_OK) != 0)
      throw Error(
          fmt::format("cannot write {}: {}", Output, std::strerror(errno)));
  }

  Profile recordOnce(RecordingFolder &folder) {
    if (!Measurer.isExternal())
      folder.announce();
    std::optional<Vigil> vigil;
    if (With.timesWaits())
      vigil.emplace(folder.path());
    Last = Measurer.isExternal()
               ? Measurer.run(Program, folder.path())
               : runCommand(Program, With.environment(folder.path()));
    vigil.reset();
    Last.commit = Commit;
    Last.properties.insert(Circumstances.begin(), Circumstances.end());
    Last.parameters = Parameters;
    if (Measurer.isExternal())
      return asOneRun({Measurer.collect(folder.path(), Last)}, Last);
    if (folder.isEmpty())
      throw Error(fmt::format(
          "{} ({}) left no recording; compile and link it with bough-cc or "
          "bough-c++ in place of the compiler, or use --engine perf",
          Program.front(), describeEnding(Last)));
    std::vector<Profile> recorded;
    loadEach({&folder.path(), 1},
             [&](const std::string &, Profile profile) {
               recorded.push_back(std::move(profile));
             },
             {.keepTags = true});
    return asOneRun(std::move(recorded), Last);
  }

  int run() override {
    Placement placement = findPlacement();
    Output = outputOf(placement, Output);
    checkArguments();
    Commit = currentCommit();
    if (!Commit.empty() && placement.leads())
      Circumstances = describeCheckout();
    if (!placement.rank.empty())
      Circumstances[abi::RankProperty] = placement.rank;
    std::deque<RecordingFolder> folders;
    Profile profile;
    try {
      std::vector<Profile> runs;
      do {
        // The last one stays in sight until the profile has taken its place.
        if (!folders.empty())
          folders.back().withdraw();
        runs.push_back(recordOnce(folders.emplace_back()));
      } while (runs.size() < Repeats && !wasInterrupted() &&
               Last.ending == Ending::Exited);
      profile = merge(runs, {.keepThreads = true});
      save(profile, Output, Compression);
    } catch (const Error &error) {
      std::string kept;
      for (RecordingFolder &folder : folders)
        if (!folder.isEmpty()) {
          folder.keep();
          kept += ' ' + folder.path();
        }
      throw Error(error.what() +
                  (kept.empty() ? "" : "; the recordings are kept in" + kept));
    }
    if (placement.leads())
      printSummary(profile, Output);
    else
      printWarnings(profile.metadata(), Output + ": ");
    return shellStatus(Last);
  }

  std::string Output, Commit;
  int Compression = 0;
  std::size_t Repeats = 1;
  Properties Parameters, Circumstances;
  Measuring With;
  std::vector<std::string> Program;
  Engine Measurer;
  Run Last;
};

const Register<Record> Entry(
    {Topic::Recording, "record", "Run a program and store its profile",
     R"(The program must have been built with bough-cc or bough-c++, or start programs
that were; any other needs an --engine. Ctrl-C stops it, and the profile is
still stored. The exit status is the program's. While it runs, a bare `bough top`
in the same folder shows it as it is by then.

  bough record -- ./app input.json
  bough record --repeat 5 -o before.bough -- ./app input.json
  bough record --engine perf -- gzip -k big.tar
  bough record --param n=1000 -o n1000.bough -- ./app 1000)"});

} // namespace
} // namespace bough::cli
