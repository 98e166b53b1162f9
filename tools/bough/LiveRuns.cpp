#include "LiveRuns.h"

#include "support/Text.h"

#include <fcntl.h>
#include <filesystem>
#include <set>
#include <unistd.h>
#include <utility>

namespace bough::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view Prefix = "bough-record-";

/// Lists a folder and ignores errors, since processes come and go meanwhile and
/// most cannot be looked into.
std::vector<fs::path> entriesOf(const fs::path &folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    entries.push_back(entry->path());
  return entries;
}

bool isRecordingFolder(const fs::path &path) {
  const std::string name = path.filename();
  std::error_code ignored;
  return name.starts_with(Prefix) &&
         name.size() == Prefix.size() + TemporaryFolder::Template.size() &&
         fs::is_directory(path, ignored);
}

} // namespace

RecordingFolder::RecordingFolder() : TemporaryFolder(Prefix) {}

void RecordingFolder::announce() {
  Descriptor = open(path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
}

void RecordingFolder::withdraw() {
  if (Descriptor >= 0)
    close(std::exchange(Descriptor, -1));
}

std::vector<std::string> findLiveRuns() {
  std::error_code ignored;
  // Compare the names of folders rather than the folders themselves, which
  // could block on another process's network mount.
  const fs::path here = fs::read_symlink("/proc/self/cwd", ignored);
  std::set<std::string> folders;
  for (const fs::path &process : entriesOf("/proc"))
    if (isDigit(process.filename().native().front()) &&
        fs::read_symlink(process / "cwd", ignored) == here)
      for (const fs::path &descriptor : entriesOf(process / "fd"))
        if (const fs::path file = fs::read_symlink(descriptor, ignored);
            isRecordingFolder(file))
          folders.insert(file);
  return {folders.begin(), folders.end()};
}

} // namespace bough::cli
