#include "Reading.h"

#include "LiveRuns.h"
#include "bough/IO.h"
#include "bough/Merge.h"
#include "io/Inputs.h"
#include "support/Text.h"

#include <algorithm>
#include <filesystem>
#include <fmt/format.h>
#include <iostream>
#include <unistd.h>

namespace bough::cli {

void SelectionOptions::declare(Options &options) {
  auto pattern = [&](const char *name, std::vector<std::string> &patterns,
                     const char *help) {
    options.each(
        name, "REGEX",
        [&patterns](const std::string &value) { patterns.push_back(value); },
        help);
  };
  options.text("-m,--metric", "NAME", Chosen.metric,
               "cpu, calls, iterations, or another that `info` lists");
  options.group("Filters");
  pattern("--focus", Chosen.focus, "Keep only the stacks with such a frame");
  pattern("--ignore", Chosen.ignore, "Drop the stacks with such a frame");
  pattern("--hide", Chosen.hide, "Charge such frames to their callers");
  pattern("--show-from", Chosen.showFrom, "Begin each stack at such a frame");
  options.text("--thread", "ID|REGEX", Chosen.thread,
               "Keep one thread or process, or threads by name");
  options.text("--tag", "NAME", Chosen.tag,
               "Keep the work that bough_tag has labelled so");
  options.flag("--under-creator", Chosen.underCreator,
               "Put threads and OpenMP regions under what started them");
  options.flag("--no-loops", NoLoops, "Charge loops to their functions");
  options.count("--depth", Chosen.depth, "Cut stacks after N frames");
  options.choice("--system", {"collapse", "show", "hide"}, System,
                 "Frames from system headers");
  options.choice("--split", {"thread", "process", "tag"}, SplitBy,
                 "Begin each stack with a frame for its");
}

views::Selection SelectionOptions::get() const {
  views::Selection selection = Chosen;
  selection.loops = !NoLoops;
  selection.system = System == "show"   ? SystemFrames::Show
                     : System == "hide" ? SystemFrames::Hide
                                        : SystemFrames::Collapse;
  if (!SplitBy.empty())
    selection.split = SplitBy == "thread" ? Split::ByThread
                      : SplitBy == "tag"  ? Split::ByTag
                                          : Split::ByProcess;
  return selection;
}

void declareDebugFolders(Options &options) {
  options.each(
      "--debug-dir", "FOLDER",
      [](const std::string &folder) {
        constexpr const char *Variable = "BOUGH_DEBUG_PATH";
        if (std::error_code ignored;
            !std::filesystem::is_directory(folder, ignored))
          throw Error(fmt::format("{} is not a folder", folder));
        if (folder.find(':') != std::string::npos)
          throw Error(fmt::format("{} has a colon in its name", folder));
        const char *others = std::getenv(Variable);
        setenv(Variable, (others ? folder + ':' + others : folder).c_str(),
               /*overwrite=*/true);
      },
      "Look here too for debug files, and for binaries that moved");
}

void Inputs::declare(Options &options) {
  options.arguments(
      "INPUT", Paths,
      "Profiles, recordings, folders of them, or -.\n"
      "Several are summed. Default: the running or newest run here");
  options.text("--since", "OLD", Since,
               "Subtract an earlier snapshot of the same process");
  options.text("--trace-metadata", "FILE", TraceMetadata,
               "What the numbers in a raw trace of Perun's stand for");
  declareDebugFolders(options);
  Chosen.declare(options);
}

std::vector<std::string> Inputs::paths() const {
  if (!Paths.empty())
    return Paths;
  if (std::vector<std::string> live = findLiveRuns(); !live.empty()) {
    std::erase_if(live, [](const std::string &folder) {
      std::error_code gone;
      return std::filesystem::is_empty(folder, gone);
    });
    if (live.empty())
      throw Error("`bough record` is running in this folder, but its program "
                  "has recorded nothing yet; wait, or name a profile");
    return live;
  }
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

std::vector<std::string> Inputs::pathsOfRanks() const {
  if (!Since.empty())
    throw Error("--since cannot be applied to each rank");
  if (!TraceMetadata.empty())
    throw Error("--trace-metadata cannot be applied to each rank; store each "
                "with `bough merge` first");
  return paths();
}

Profile Inputs::loadNewest(const LoadOptions &options) const {
  for (std::vector<std::string> inputs = paths();;) {
    if (isatty(STDERR_FILENO))
      std::cerr << styled(
                       "reading " + printable(inputs.front()) +
                           (inputs.size() > 1
                                ? fmt::format(" and {} more", inputs.size() - 1)
                                : ""),
                       Style::Faint, std::cerr)
                << '\n';
    try {
      return bough::load(inputs, options);
    } catch (const Error &) {
      // A `bough record` may have ended meanwhile, and removed its recordings.
      std::vector<std::string> now = paths();
      if (now == inputs)
        throw;
      inputs = std::move(now);
    }
  }
}

Profile Inputs::load(bool keepThreads) const {
  const std::vector<Reader> readers = readersWithTraceMetadata(TraceMetadata);
  // --since needs the threads, by which it knows that a snapshot is of the same
  // process. Tags are kept for the commands that store a profile, and the views
  // sum them anyway.
  LoadOptions options{
      .keepThreads =
          keepThreads || selection().needsThreads() || !Since.empty(),
      .readers = readers,
      .keepTags = selection().needsTags() || !selection().split};
  Profile profile =
      Paths.empty() ? loadNewest(options) : bough::load(Paths, options);
  return Since.empty() ? profile
                       : subtract(profile, bough::load(Since, options));
}

Profile Inputs::read(bool keepThreads) const {
  Profile profile = selection().apply(load(keepThreads), Usual);
  printWarnings(profile.metadata());
  return keepThreads ? profile : sumThreads(profile);
}

void printWarnings(const Metadata &metadata, std::string_view prefix) {
  constexpr std::size_t most = 8;
  std::vector<std::string> warnings = views::warningsOf(metadata);
  if (std::size_t count = warnings.size(); count > most) {
    warnings.resize(most - 1);
    warnings.push_back(fmt::format("{} more warnings; `bough info` lists all",
                                   count - warnings.size()));
  }
  for (const std::string &warning : warnings)
    printWarning(warning.starts_with(prefix) ? warning
                                             : std::string(prefix) + warning);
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

std::string describePlace(const Frame &frame) {
  std::string file(baseName(frame.file));
  return file.empty() || frame.line == 0
             ? file
             : fmt::format("{}:{}", file, frame.line);
}

} // namespace bough::cli
