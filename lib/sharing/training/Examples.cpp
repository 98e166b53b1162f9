#include "Examples.h"

#include "bough/IO.h"
#include "bough/Names.h"
#include "sharing/Patterns.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace bough::sharing {
namespace {

using Label = std::optional<Pattern>;

std::set<fs::path> entriesOf(const fs::path &folder) {
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

/// Takes "n-body" and "NBody" alike.
Label labelCalled(std::string_view name) {
  const auto letters = [](std::string_view text) {
    std::string result;
    for (const char letter : text)
      if (letter != '-')
        result += std::tolower(letter);
    return result;
  };
  for (std::size_t index = 0; index < PatternNames.size(); ++index)
    if (letters(PatternNames[index]) == letters(name))
      return Pattern(index);
  return std::nullopt;
}

/// Inputs/kernel.h says how the names of functions label their contexts.
Label labelOf(const Profile &profile, ContextId context, Label ofProgram) {
  for (; context != Root; context = profile.parent(context)) {
    const std::string &name = profile.frame(context).name;
    if (const std::size_t at = name.rfind("As"); at != std::string::npos)
      if (const Label label = labelCalled(name.substr(at + 2)))
        return label;
  }
  return ofProgram;
}

/// Gives a frame the label of most of the traffic in it, if one has most.
std::map<FrameId, Label> labelFrames(const Profile &profile,
                                     const Sharing &sharing, Label ofProgram) {
  std::map<FrameId, std::map<Label, Value>> votes;
  for (const auto &[context, traffic] : sharing.contexts) {
    const Label label = labelOf(profile, context, ofProgram);
    for (ContextId at = context; at != Root; at = profile.parent(at))
      votes[profile.frameId(at)][label] += traffic.self.bytes;
  }
  std::map<FrameId, Label> labels;
  for (const auto &[frame, bytesByLabel] : votes) {
    Value total = 0;
    for (const auto &[label, bytes] : bytesByLabel)
      total += bytes;
    for (const auto &[label, bytes] : bytesByLabel)
      if (bytes > 0.8 * total)
        labels[frame] = label;
  }
  return labels;
}

void addRun(const fs::path &run, Label label, std::vector<Example> &examples) {
  const Profile profile = load(run.string());
  Sharing sharing = analyze(profile);
  if (sharing.program.bytes == 0)
    return;
  const std::string name = run.parent_path().filename(), place = run.filename();
  std::map<FrameId, Label> labels = labelFrames(profile, sharing, label);
  for (const bool forgetsWork : {false, true}) {
    if (forgetsWork && std::exchange(sharing.work, {}).empty())
      break;
    const Scopes scopes(profile, sharing);
    Statistics program(scopes.program, sharing.threads);
    if (label)
      examples.push_back({name, place, *label, program});
    // As `findPatterns` does, once it has named the program.
    program.hasPipeline &= label == Pattern::Pipeline;
    program.hasMaster &= label == Pattern::MasterWorker;
    // The frames around one loop say the same, and must not outvote others.
    std::set<Value> known;
    for (const auto &[frame, scope] : scopes.frames)
      if (labels[frame] && isWorthJudging(scope, scopes) &&
          known.insert(scope.traffic.bytes).second)
        examples.push_back(
            {name, place + ' ' + shortName(profile.frames()[frame]),
             *labels[frame], program, Statistics(scope, sharing.threads)});
  }
}

} // namespace

std::vector<Example> readExamples(const fs::path &recordings) {
  std::vector<Example> examples;
  for (const fs::path &label : entriesOf(recordings))
    for (const fs::path &program : entriesOf(label))
      for (const fs::path &run : entriesOf(program))
        addRun(run, labelCalled(label.filename().string()), examples);
  return examples;
}

} // namespace bough::sharing
