#include "Reading.h"

#include "io/Files.h"
#include "measure/Vocabulary.h"
#include "support/Text.h"
#include "transform/Summing.h"

#include <algorithm>
#include <cstring>
#include <ctime>
#include <fmt/core.h>
#include <iostream>
#include <unistd.h>

namespace bough::cli {

Selection::Selection(SystemFrames system)
    : System(system == SystemFrames::Show ? "show" : "collapse") {
  if (system == SystemFrames::CollapseKeepingCounts)
    Collapsing = system;
}

void Selection::declare(Options &options) {
  // Given twice, a pattern means either.
  auto pattern = [&](const char *name, std::string &target, const char *help) {
    options.each(
        name, "REGEX",
        [&target](const std::string &value) {
          target += (target.empty() ? "" : "|") + value;
        },
        help);
  };
  options.text("-m,--metric", "NAME", MetricName,
               "cpu, calls, iterations, or another that `info` lists");
  options.group("Filters");
  pattern("--focus", Filters.focus, "Keep only the stacks with such a frame");
  pattern("--ignore", Filters.ignore, "Drop the stacks with such a frame");
  pattern("--hide", Filters.hide, "Charge such frames to their callers");
  pattern("--show-from", Filters.showFrom, "Begin each stack at such a frame");
  options.text("--thread", "ID|REGEX", Filters.thread,
               "Keep one thread or process, or threads by name");
  options.flag("--no-loops", NoLoops, "Charge loops to their functions");
  options.count("--depth", Filters.depth, "Cut stacks after N frames");
  options.choice("--system", {"collapse", "show", "hide"}, System,
                 "Frames from system headers");
  options.choice("--split", {"thread", "process"}, SplitBy,
                 "Begin each stack with a frame for its");
}

bool Selection::needsThreads() const {
  return !Filters.thread.empty() || !SplitBy.empty();
}

SystemFrames Selection::system() const {
  if (System == "show")
    return SystemFrames::Show;
  return System == "hide" ? SystemFrames::Hide : Collapsing;
}

Profile Selection::apply(const Profile &profile, SystemFrames system) const {
  Filter filters = Filters;
  filters.loops = !NoLoops;
  filters.system = system;
  Profile filtered = filter(profile, filters);
  if (SplitBy.empty())
    return filtered;
  return split(filtered,
               SplitBy == "thread" ? Split::ByThread : Split::ByProcess);
}

MetricId Selection::metric(const Profile &profile) const {
  if (!MetricName.empty())
    return requireMetric(profile, MetricName);
  if (profile.metrics().empty())
    throw Error("the profile holds no measurements");
  return profile.defaultMetric();
}

void Inputs::declare(Options &options) {
  options.arguments("INPUT", Paths,
                    "Profiles, recordings, folders of them, or -.\n"
                    "Several are summed. Default: the newest run here");
  options.text("--since", "OLD", Since,
               "Subtract an earlier snapshot of the same process");
  selection.declare(options);
}

std::vector<std::string> Inputs::paths() const {
  if (!Paths.empty())
    return Paths;
  std::vector<std::string> folders{".", "bough.out"};
  if (const char *output = std::getenv("BOUGH_OUTPUT"); output && *output)
    folders.emplace_back(output);
  std::vector<std::string> newest = findNewestRun(folders);
  if (newest.empty())
    throw Error("there is no profile in this folder; name one, or make one "
                "with `bough record -- PROGRAM`");
  return newest;
}

bool Inputs::isOneRun() const { return countInputs(paths()) == 1; }

Profile Inputs::readUnfiltered(bool keepThreads) const {
  LoadOptions options{.keepThreads = keepThreads || selection.needsThreads()};
  std::vector<std::string> inputs = paths();
  if (Paths.empty() && isatty(STDERR_FILENO))
    std::cerr << styled("reading " + printable(inputs.front()), Style::Faint,
                        std::cerr)
              << '\n';
  Profile profile = load(inputs, options);
  if (!Since.empty())
    profile = subtract(profile, load(Since, options));
  return profile;
}

Profile Inputs::read(bool keepThreads) const {
  Profile profile = selection.apply(readUnfiltered(keepThreads));
  printWarnings(profile);
  return keepThreads ? profile : sumThreads(profile);
}

Profile Inputs::readAsRanks() const {
  if (!Since.empty())
    throw Error("--since cannot be applied to each rank");
  std::vector<Files> runs = findRuns(paths());
  Profile profile = merge(
      runs.size(),
      [&](std::size_t run) { return selection.apply(readFiles(runs[run])); },
      {}, Ranks::Runs);
  printWarnings(profile);
  return profile;
}

std::vector<std::string> warningsOf(const Metadata &metadata) {
  std::vector warnings(metadata.warnings.begin(), metadata.warnings.end());
  std::map<std::string, std::size_t> endings;
  for (const Run &run : metadata.runs)
    if (run.ending != Ending::Unknown && run.ending != Ending::Exited)
      ++endings[describeEnding(run)];
  for (const auto &[ending, count] : endings)
    warnings.push_back(fmt::format(
        "{} did not reach {} end: {}",
        metadata.runs.size() == 1 ? "the run" : counted(count, "run"),
        count == 1 ? "its" : "their", ending));
  return warnings;
}

void printWarnings(const Profile &profile, std::string_view prefix) {
  constexpr std::size_t most = 8;
  std::vector<std::string> warnings = warningsOf(profile.metadata());
  if (std::size_t count = warnings.size(); count > most) {
    warnings.resize(most - 1);
    warnings.push_back(fmt::format("{} more warnings; `bough info` lists all",
                                   count - warnings.size()));
  }
  for (const std::string &warning : warnings)
    printWarning(warning.starts_with(prefix) ? warning
                                             : std::string(prefix) + warning);
}

std::string describeEnding(const Run &run) {
  switch (run.ending) {
  case Ending::Exited:
    return fmt::format("exit status {}", run.status);
  case Ending::Signalled:
    return fmt::format("killed by signal {} ({})", run.status,
                       strsignal(run.status));
  case Ending::CutShort:
    return "cut short";
  case Ending::Running:
    return "still running";
  case Ending::Unknown:
    break;
  }
  return "";
}

std::string describeRuns(const Metadata &metadata) {
  const std::vector<Run> &runs = metadata.runs;
  std::string text = counted(runs.size(), "run");
  if (runs.empty() || runs[0].command.empty() ||
      std::any_of(runs.begin(), runs.end(), [&](const Run &run) {
        return run.command != runs[0].command;
      }))
    return text;
  constexpr std::size_t longest = 60;
  std::span words(runs[0].command);
  while (words.size() > 1 && formatCommand(words).size() > longest)
    words = words.first(words.size() / 2);
  return printable(
      fmt::format("{} of {}{}", text, formatCommand(words),
                  words.size() < runs[0].command.size() ? " …" : ""));
}

std::string describeTime(std::int64_t nanos) {
  std::time_t seconds = nanos / 1'000'000'000;
  std::tm parts{};
  char text[32];
  if (nanos == 0 || !gmtime_r(&seconds, &parts))
    return "";
  return {text, std::strftime(text, sizeof text, "%F %T UTC", &parts)};
}

std::string describePlace(const Frame &frame) {
  std::string file(baseName(frame.file));
  return file.empty() || frame.line == 0
             ? file
             : fmt::format("{}:{}", file, frame.line);
}

} // namespace bough::cli
