#include "io/CallgrindFiles.h"

#include "bough/Merge.h"
#include "bough/Source.h"
#include "import/Importing.h"
#include "support/RunProperties.h"
#include "support/Text.h"

#include <algorithm>
#include <chrono>
#include <fmt/format.h>

namespace bough {
namespace {

namespace fs = std::filesystem;
using Files = std::vector<fs::path>;

struct Process {
  fs::path output; ///< NAME
  std::string pid;

  auto operator<=>(const Process &) const = default;
};

/// How `file` begins, as a reader would see it. None if it cannot be read,
/// which is for the reader to report.
std::optional<std::string> headOf(const fs::path &file) {
  // What is read from a pipe cannot be read again.
  if (std::error_code missing;
      file == "-" || !fs::is_regular_file(file, missing))
    return std::nullopt;
  constexpr std::size_t headerBytes = 1 << 14;
  try {
    return std::string(Source::open(file).head().substr(0, headerBytes));
  } catch (const Error &) {
    return std::nullopt;
  }
}

/// The name that `file` had before it was compressed.
fs::path plainName(const fs::path &file) {
  fs::path name = file.lexically_normal();
  return name.extension() == ".gz" || name.extension() == ".zst"
             ? name.replace_extension()
             : name;
}

/// Finds the process that wrote `file`. A name alone does not say whether its
/// number is a part or a process id, so this reads the header. Returns none if
/// the file has no such header.
std::optional<Process> processOf(const fs::path &file) {
  const std::string bytes = headOf(file).value_or("");
  std::map<std::string_view, std::string_view> header;
  bool isLastDump = false;
  for (std::string_view text = bytes;
       !text.empty() && !header.contains("events");) {
    std::string_view line = trim(takeLine(text));
    isLastDump |= line == "desc: Trigger: Program termination";
    std::string_view key = takeUntil(line, ':');
    header.emplace(key, trim(line));
  }
  if (!header.contains("events") || !header.contains("pid"))
    return std::nullopt;

  std::string name = plainName(file);
  auto strip = [&](const std::string &suffix) {
    if (name.ends_with(suffix))
      name.resize(name.size() - suffix.size());
  };
  if (header.contains("thread"))
    strip(fmt::format("-{:0>2}", header["thread"]));
  if (header.contains("part") && !isLastDump)
    strip(fmt::format(".{}", header["part"]));
  return Process{name, std::string(header["pid"])};
}

/// The sorted names in `folder`, which hold until the thread's next call. Each
/// of a folder's inputs asks for them, so they are kept while it is unchanged.
const std::vector<std::string> &namesIn(const fs::path &folder) {
  thread_local std::optional<std::pair<fs::path, fs::file_time_type>> listed;
  thread_local std::vector<std::string> names;
  std::error_code error;
  std::pair state(fs::absolute(folder, error),
                  fs::last_write_time(folder, error));
  if (listed == state)
    return names;
  // A change within the same tick of the file system's clock would not alter
  // the folder's time. So the list is kept only if that time is older than a
  // tick.
  constexpr std::chrono::seconds longestTick(2);
  listed.reset();
  bool isSettled = !error && std::chrono::abs(fs::file_time_type::clock::now() -
                                              state.second) > longestTick;
  names.clear();
  for (const auto &entry : fs::directory_iterator(folder, error))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  if (isSettled)
    listed = state;
  return names;
}

/// The files on disk that Callgrind wrote for one output.
struct Output {
  /// By process id. There are several if a later run has overwritten some.
  std::map<std::string, Files> files;
  /// The process of the first thread's last dump, which every run overwrites.
  std::optional<std::string> newest;
};

Output findOutput(const fs::path &name) {
  const std::vector<std::string> &names =
      namesIn(name.has_parent_path() ? name.parent_path() : ".");
  const std::string stem = name.filename();
  Output output;
  // Of the characters that may follow the stem, `-` and `.` sort before `/`.
  for (const std::string &entry :
       std::span(std::ranges::lower_bound(names, stem),
                 std::ranges::lower_bound(names, stem + '/'))) {
    if (std::string plain = plainName(entry);
        plain != entry && std::ranges::binary_search(names, plain))
      continue;
    fs::path file = name.parent_path() / entry;
    std::optional<Process> process = processOf(file);
    if (!process || process->output != name)
      continue;
    output.files[process->pid].push_back(file);
    if (!output.newest && entry.starts_with(stem + '-'))
      output.newest = process->pid;
  }
  return output;
}

/// Returns the files that `file` stands for, which are those of all threads if
/// it is the empty NAME. A process that was killed also leaves NAME empty,
/// beside its dumps. That stands only for itself, and fails to load like any
/// other empty file.
Files expand(const fs::path &file) {
  constexpr std::size_t mostBytesOfNothing = 512; // When it is compressed.
  if (std::error_code missing;
      fs::file_size(file, missing) > mostBytesOfNothing || headOf(file) != "")
    return {file};
  Output output = findOutput(plainName(file));
  return output.newest ? output.files[*output.newest] : Files{file};
}

void warnOfOthers(std::span<const fs::path> files, const Process &process,
                  Metadata &metadata) {
  Output output = findOutput(process.output);
  if (std::size_t all = output.files[process.pid].size(); all > files.size())
    metadata.warnings.insert(fmt::format(
        "{}: read {} of the {} that Callgrind wrote for process {}; name "
        "them all, or their folder",
        files.front().string(), files.size(), counted(all, "file"),
        process.pid));
  for (const auto &[pid, stale] : output.files)
    if (output.newest == process.pid && pid != process.pid)
      metadata.warnings.insert(
          fmt::format("{}: process {} left {} of this name, which the run of "
                      "process {} does not include; remove what is stale",
                      stale.front().string(), pid,
                      counted(stale.size(), "file"), process.pid));
}

} // namespace

std::vector<Files> groupCallgrindFiles(std::span<const fs::path> files) {
  std::set<fs::path> given;
  for (const fs::path &file : files)
    given.insert(file.lexically_normal());

  std::vector<Files> groups;
  std::map<Process, std::size_t> groupOf;
  for (const fs::path &argument : files)
    for (const fs::path &file : expand(argument)) {
      if (file != argument && given.contains(file))
        continue;
      std::size_t group = groups.size();
      if (std::optional<Process> process = processOf(file))
        group = groupOf.try_emplace(*process, group).first->second;
      // A file that is named twice counts as two runs, as in other formats.
      if (group == groups.size() || std::ranges::count(groups[group], file) > 0)
        groups.push_back({file});
      else
        groups[group].push_back(file);
    }
  return groups;
}

Profile
joinCallgrindFiles(std::span<const fs::path> files,
                   const std::function<Profile(const fs::path &)> &read) {
  Profile profile =
      files.size() == 1
          ? read(files.front())
          : merge(files.size(),
                  [&](std::size_t file) { return read(files[file]); },
                  {.jobs = 1});
  std::vector<Run> &runs = profile.metadata().runs;
  if (files.size() > 1) {
    for (; runs.size() > 1; runs.pop_back())
      runs.front().properties.merge(runs.back().properties);
    runs.front().properties.erase(run_property::Part);
  }

  if (std::optional<Process> process =
          profile.hasContexts() ? std::nullopt : processOf(files.front()))
    warnOfOthers(files, *process, profile.metadata());
  return profile;
}

} // namespace bough
