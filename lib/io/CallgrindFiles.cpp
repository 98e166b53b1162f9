#include "io/CallgrindFiles.h"

#include "bough/Merge.h"
#include "import/Importing.h"
#include "support/RunProperties.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <fstream>

namespace bough {
namespace {

namespace fs = std::filesystem;
using Files = std::vector<fs::path>;

struct Process {
  fs::path output; ///< NAME
  std::string pid;

  auto operator<=>(const Process &) const = default;
};

/// A name alone does not say whether its number is a part or a process id, so
/// the header is asked. None if `file` has no such header.
std::optional<Process> processOf(const fs::path &file) {
  // What is read from a pipe cannot be read again.
  if (std::error_code missing; !fs::is_regular_file(file, missing))
    return std::nullopt;
  constexpr std::size_t headerBytes = 1 << 14;
  std::string bytes(headerBytes, '\0');
  std::ifstream(file, std::ios::binary).read(bytes.data(), bytes.size());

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

  std::string name = file.lexically_normal();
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

/// The files on disk that Callgrind wrote for the output `name`. They are of
/// several processes if a later run has overwritten some.
Files filesFor(const fs::path &name) {
  Files files;
  std::error_code error;
  fs::path folder = name.has_parent_path() ? name.parent_path() : ".";
  for (const auto &entry : fs::directory_iterator(folder, error))
    if (entry.path().filename().native().starts_with(name.filename().native()))
      if (auto process = processOf(entry); process && process->output == name)
        files.push_back(entry.path().lexically_normal());
  std::ranges::sort(files);
  return files;
}

/// What `file` stands for. Beside the dumps of a process that was killed, NAME
/// is empty as well, and is then an error like any other empty file.
Files expand(const fs::path &file) {
  std::error_code missing;
  if (!fs::is_regular_file(file, missing) || !fs::is_empty(file, missing))
    return {file};
  fs::path name = file.lexically_normal();
  Files files = filesFor(name);
  bool hasThreads = std::ranges::any_of(files, [&](const fs::path &it) {
    return it.native().starts_with(name.native() + '-');
  });
  return hasThreads ? files : Files{file};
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
          profile.hasContexts() ? std::nullopt : processOf(files.front())) {
    std::size_t all =
        std::ranges::count(filesFor(process->output), process, processOf);
    if (all > files.size())
      profile.metadata().warnings.insert(fmt::format(
          "{}: read {} of the {} that Callgrind wrote for process {}; name "
          "them all, or their folder",
          files.front().string(), files.size(), counted(all, "file"),
          process->pid));
  }
  return profile;
}

} // namespace bough
