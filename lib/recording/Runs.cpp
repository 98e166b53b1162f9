#include "recording/Runs.h"

#include "recording/Recording.h"
#include "recording/SourceTree.h"
#include "support/RunProperties.h"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>
#include <fstream>
#include <sstream>
#include <sys/utsname.h>

namespace fs = std::filesystem;

namespace bough {
namespace recording {
namespace {

bool isRunning(const Process &process) {
  return process.has(abi::Snapshot) ||
         (!process.has(abi::Ended) &&
          mapsRecording(process, [](const std::string &) { return true; }));
}

/// Whether `later` was started by `earlier`, or took its place through `exec`.
/// Process IDs are reused, so the two also have to meet in time.
bool continues(const Process &later, const Process &earlier) {
  constexpr uint64_t StartUpNanos = 1'000'000'000;
  if (later.has(abi::Forked))
    return later.header.parentPid == earlier.header.pid;
  if (earlier.has(abi::Ended))
    return later.header.startNanos < earlier.header.latestNanos + StartUpNanos;
  return later.header.parentPid == earlier.header.pid ||
         earlier.has(abi::Forked);
}

/// Why the run's counts fall short of its work, if they do.
std::string whatIsMissing(const std::vector<Process> &processes,
                          size_t childrenCutShort) {
  const auto anyHas = [&](uint32_t flag) {
    return std::ranges::any_of(
        processes, [&](const Process &process) { return process.has(flag); });
  };
  if (anyHas(abi::ChildLost))
    return "a child process could not record";
  if (childrenCutShort == 1)
    return "a child process did not reach its end";
  if (childrenCutShort)
    return fmt::format("{} child processes did not reach their end",
                       childrenCutShort);
  return anyHas(abi::CountsLost) ? "some calls found no room to be counted"
                                 : "";
}

/// Returns the latest time at which `file` can have been written. Files are
/// stamped by a clock that moves only at each tick, so this adds one.
uint64_t modifiedNanos(const fs::path &file) {
  using namespace std::chrono;
  std::error_code error;
  const auto time = file_clock::to_sys(fs::last_write_time(file, error));
  return error ? 0 : nanoseconds(time.time_since_epoch() + 10ms).count();
}

} // namespace

std::string readUsedPart(const fs::path &file, size_t mostBytes) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream)
    throw Error(fmt::format("{}: cannot open: {}", file.string(),
                            std::strerror(errno)));
  abi::RecordingHeader header{};
  std::string bytes(sizeof header, 0);
  bytes.resize(stream.read(bytes.data(), sizeof header).gcount());
  std::memcpy(&header, bytes.data(), bytes.size());
  std::error_code error;
  const size_t wanted =
      std::min({mostBytes, header.usedBytes, fs::file_size(file, error)});
  if (stream && !error && wanted > sizeof header) {
    bytes.resize(wanted);
    stream.read(bytes.data() + sizeof header, wanted - sizeof header);
    bytes.resize(sizeof header + stream.gcount());
  }
  return bytes;
}

bool mapsRecording(
    const Process &process,
    const std::function<bool(const std::string &path)> &isWanted) {
  utsname system;
  if (uname(&system) != 0 || process.property("host") != system.nodename)
    return false;
  const std::string folder = fmt::format("/proc/{}", process.header.pid);
  std::ifstream maps(folder + "/maps");
  if (std::error_code error; !maps)
    return fs::exists(folder, error);
  for (std::string line; std::getline(maps, line);)
    if (const size_t path = line.find('/');
        path != std::string::npos &&
        line.find(abi::RecordingExtension) != std::string::npos &&
        isWanted(line.substr(path)))
      return true;
  return false;
}

Run describeRun(std::vector<Process> processes,
                std::set<std::string> &warnings) {
  std::ranges::sort(processes, {}, [](const Process &process) {
    return process.header.startNanos;
  });
  const Process &first = processes.front();
  Run run{.startNanos = toValue(first.header.startNanos),
          .host = first.property("host")};
  std::istringstream command(first.property("command"));
  for (std::string word; std::getline(command, word, '\0');)
    run.command.push_back(word);

  // Only a process's last image has to reach its end.
  std::map<uint32_t, const Process *> lastImages;
  for (const Process &process : processes) {
    lastImages[process.header.pid] = &process;
    run.wallNanos = std::max(
        run.wallNanos, toValue(process.header.latestNanos) - run.startNanos);
    if (process.has(abi::EverPaused))
      run.properties["paused"] = "yes; the pauses are left out";
  }
  size_t childrenCutShort = 0;
  for (const auto &[pid, process] : lastImages) {
    if (isRunning(*process))
      run.ending = Ending::Running;
    else if (!process->has(abi::Ended) && pid != first.header.pid)
      ++childrenCutShort;
    else if (!process->has(abi::Ended) && run.ending != Ending::Running)
      run.ending = Ending::CutShort;
  }
  if (lastImages.size() > 1)
    run.properties["processes"] = std::to_string(lastImages.size());
  if (childrenCutShort)
    warnings.insert(
        fmt::format("{} of {} processes did not reach their end; what they "
                    "did until then is counted",
                    childrenCutShort, lastImages.size()));
  if (std::string cause = whatIsMissing(processes, childrenCutShort);
      !cause.empty())
    run.properties[run_property::Incomplete] = std::move(cause);
  return run;
}

} // namespace recording

std::vector<std::vector<fs::path>> groupIntoRuns(std::vector<fs::path> files) {
  using namespace recording;
  struct Member {
    Process process;
    fs::path file;
    size_t run = 0;
  };
  std::vector<std::vector<fs::path>> runs;
  std::vector<Member> members;
  std::vector<fs::path> unreadable;
  for (fs::path &file : files) {
    try {
      members.push_back({parseProcess(readUsedPart(file, ProcessBytes)), file});
    } catch (const Error &) {
      unreadable.push_back(std::move(file));
    }
  }
  std::ranges::sort(members, {}, [](const Member &member) {
    return std::tie(member.process.header.startNanos,
                    member.process.header.latestNanos, member.file);
  });

  std::map<std::pair<std::string, uint32_t>, const Member *> latestByPid;
  for (Member &member : members) {
    const Process &process = member.process;
    member.run = runs.size();
    if (!process.has(abi::Snapshot)) {
      const std::string host = process.property("host");
      for (const uint32_t pid : {process.header.parentPid, process.header.pid})
        if (const auto found = latestByPid.find({host, pid});
            found != latestByPid.end() &&
            continues(process, found->second->process))
          member.run = found->second->run;
      latestByPid[{host, process.header.pid}] = &member;
    }
    if (member.run == runs.size())
      runs.emplace_back();
    runs[member.run].push_back(member.file);
  }

  // Each unreadable file joins the run in whose time it was written. Reading it
  // later will report what is wrong with it.
  for (fs::path &file : unreadable) {
    if (members.empty()) {
      runs.push_back({std::move(file)});
      continue;
    }
    const auto later = std::ranges::upper_bound(
        members.begin() + 1, members.end(), modifiedNanos(file), {},
        [](const Member &member) { return member.process.header.startNanos; });
    runs[later[-1].run].push_back(std::move(file));
  }
  return runs;
}

} // namespace bough
