// Turns the paths that a user gives into runs, and reads them.

#include "bough/IO.h"
#include "bough/Merge.h"
#include "import/PerfData.h"
#include "io/CallgrindFiles.h"
#include "io/Inputs.h"
#include "recording/Recording.h"
#include "transform/Tags.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fmt/format.h>

namespace bough {
namespace {

namespace fs = std::filesystem;

/// What is read as one profile: a file, the recordings of a process tree, or
/// the files that Callgrind wrote for one process.
using Files = std::vector<fs::path>;

bool isRecordingFile(const fs::path &path) {
  return path.extension() == ".boughrec";
}

bool isOurs(const fs::path &path) {
  return isRecordingFile(path) || path.extension() == ".bough";
}

/// A reader that is itself instrumented would always be the newest run.
bool isOwnRecording([[maybe_unused]] const fs::path &path) {
#ifdef __BOUGH__
  return path.stem().stem() == program_invocation_short_name;
#else
  return false;
#endif
}

Files filesIn(const fs::path &folder, std::error_code &error) {
  Files files;
  for (const auto &entry : fs::directory_iterator(folder, error))
    if (std::error_code vanished; entry.is_regular_file(vanished))
      files.push_back(entry.path().lexically_normal());
  std::sort(files.begin(), files.end());
  return files;
}

/// Bough's own files in `folder` or, if it has none, all that are not hidden.
Files inputsIn(const fs::path &folder) {
  if (isPerfFolder(folder))
    return {folder / PerfFolderHead};
  std::error_code error;
  Files files = filesIn(folder, error);
  if (error)
    throw Error(fmt::format("{}: {}", folder.string(), error.message()));
  bool anyOurs = std::any_of(files.begin(), files.end(), isOurs);
  std::erase_if(files, [&](const fs::path &file) {
    return anyOurs ? !isOurs(file) : file.filename().string().starts_with('.');
  });
  if (!anyOurs)
    for (const auto &entry : fs::directory_iterator(folder, error))
      if (isPerfFolder(entry.path()))
        files.push_back(entry.path() / PerfFolderHead);
  std::sort(files.begin(), files.end());
  if (files.empty())
    throw Error(fmt::format("{}: the folder holds no profile or recording",
                            folder.string()));
  return files;
}

std::vector<Files> findRuns(std::span<const std::string> paths) {
  Files recordings, others;
  for (const std::string &path : paths) {
    std::error_code missing;
    for (fs::path &file :
         fs::is_directory(path, missing) ? inputsIn(path) : Files{path})
      (isRecordingFile(file) && !missing ? recordings : others)
          .push_back(std::move(file));
  }
  std::vector<Files> runs = groupCallgrindFiles(others);
  for (Files &run : groupIntoRuns(std::move(recordings)))
    runs.push_back(std::move(run));
  return runs;
}

Profile readWhole(const Files &files, const LoadOptions &options) {
  if (std::error_code missing;
      isRecordingFile(files.front()) && fs::exists(files.front(), missing))
    return readRun(files);
  return joinCallgrindFiles(files, [&](const fs::path &file) {
    Source source = Source::open(file);
    return read(source, options.readers);
  });
}

Profile readFiles(const Files &files, const LoadOptions &options) {
  Profile profile = readWhole(files, options);
  return options.keepTags ? profile : sumTags(profile);
}

} // namespace

Profile load(std::span<const std::string> paths, const LoadOptions &options) {
  std::vector<Files> runs = findRuns(paths);
  return merge(runs.size(),
               [&](std::size_t run) { return readFiles(runs[run], options); },
               {.keepThreads = options.keepThreads, .jobs = options.jobs});
}

Profile load(const std::string &path, const LoadOptions &options) {
  return load({&path, 1}, options);
}

void loadEach(std::span<const std::string> paths,
              const std::function<void(const std::string &, Profile)> &consume,
              const LoadOptions &options) {
  for (const Files &run : findRuns(paths)) {
    Profile profile = readFiles(run, options);
    consume(run.front(), options.keepThreads ? profile : sumThreads(profile));
  }
}

std::vector<std::vector<std::string>>
findInputs(std::span<const std::string> paths) {
  std::vector<std::vector<std::string>> inputs;
  for (const Files &run : findRuns(paths))
    inputs.emplace_back(run.begin(), run.end());
  return inputs;
}

std::size_t countInputs(std::span<const std::string> paths) {
  return findRuns(paths).size();
}

std::vector<std::string> findNewestRun(std::span<const std::string> folders) {
  std::error_code ignored;
  std::vector<Files> candidates;
  for (const std::string &folder : folders) {
    Files recordings;
    for (fs::path &file : filesIn(folder, ignored))
      if (isOurs(file) && !isRecordingFile(file))
        candidates.push_back({std::move(file)});
      else if (isRecordingFile(file) && !isOwnRecording(file))
        recordings.push_back(std::move(file));
    if (auto runs = groupIntoRuns(std::move(recordings)); !runs.empty())
      candidates.push_back(std::move(runs.back()));
  }

  std::vector<std::string> newest;
  auto newestTime = fs::file_time_type::min();
  for (const Files &run : candidates)
    for (const fs::path &file : run)
      if (auto time = fs::last_write_time(file, ignored); time > newestTime) {
        newestTime = time;
        newest.assign(run.begin(), run.end());
      }
  return newest;
}

} // namespace bough
