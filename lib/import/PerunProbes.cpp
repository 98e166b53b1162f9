#include "import/PerunProbes.h"

#include "import/Json.h"
#include "support/Text.h"

#include <algorithm>
#include <filesystem>
#include <fmt/format.h>

namespace bough {

namespace fs = std::filesystem;

PerunProbes::PerunProbes(Source &source) : Input(source) {
  fs::path path = source.name();
  if (path.extension() == ".gz" || path.extension() == ".zst")
    path.replace_extension();
  NamesPath = path.replace_extension().string() + "-metadata.json";
  if (std::error_code missing; fs::is_regular_file(NamesPath, missing))
    readNames();
}

/// SystemTap's file maps a number to a name, and PIN's to a description.
void PerunProbes::readNames() {
  JsonReader json;
  json.each("*", [&](Json member) {
    if (member.kind() == Json::Kind::String)
      Numbered[member.key()] = Output.function(member.text());
    if (member.key() == "functions")
      for (Json function : member)
        Numbered[function.key()] =
            Output.function(function.required("name").text());
  });
  Source names = Source::open(NamesPath);
  try {
    json.read(names);
  } catch (const Error &error) {
    throw Error(fmt::format("{}: {}", NamesPath, error.what()));
  }
}

FrameId PerunProbes::frameOf(std::string_view function) {
  if (!parseInteger(function))
    return Output.function(function);
  if (auto known = Numbered.find(function); known != Numbered.end())
    return known->second;
  warn(Output, Input,
       fmt::format("functions are shown by number, for want of their names in "
                   "{}",
                   baseName(NamesPath)));
  return Numbered[std::string(function)] =
             Output.function(fmt::format("#{}", function));
}

PerunProbes::Track &PerunProbes::trackOf(const Record &record) {
  std::pair key(record.pid, record.tid);
  if (auto known = Tracks.find(key); known != Tracks.end())
    return known->second;
  ThreadId thread = Output.thread({.pid = record.pid,
                                   .tid = record.tid,
                                   .name = std::string(record.thread)});
  Stream stream(Output,
                {.thread = thread, .clock = Output.metric(metrics::Wall)});
  return Tracks.emplace(key, Track{std::move(stream)}).first->second;
}

bool PerunProbes::add(const Record &record) {
  Track &track = trackOf(record);
  std::vector<FrameId> &open = track.open;
  if (open.empty() ? record.isExit : record.nanos < track.now)
    return false;
  FrameId frame = record.isExit && record.function.empty()
                      ? open.back()
                      : frameOf(record.function);
  if (record.isExit) {
    auto entry = std::find(open.rbegin(), open.rend(), frame);
    if (entry == open.rend())
      return false;
    Unended += entry - open.rbegin();
    open.erase(entry.base() - 1, open.end());
    while (track.stream.depth() > open.size())
      track.stream.exit(record.nanos);
  } else {
    track.stream.enter(frame, record.nanos);
    open.push_back(frame);
  }
  track.now = record.nanos;
  return true;
}

Profile PerunProbes::finish() && {
  if (Tracks.empty())
    throw Error("the trace has no entry to a function");
  for (const auto &[key, track] : Tracks)
    Unended += track.open.size();
  if (Unended > 0)
    warn(Output, Input,
         fmt::format("{} had no exit, and ended with the caller or the trace",
                     counted(Unended, "call")));
  return std::move(Output).finish();
}

bool isMostly(std::string_view head, bool (*isRecord)(std::string_view)) {
  std::size_t records = 0, others = 0;
  while (!head.empty())
    if (std::string_view line = trim(takeLine(head)); !line.empty())
      ++(isRecord(line) ? records : others);
  return records > 0 && records >= others;
}

} // namespace bough
