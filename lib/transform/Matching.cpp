#include "transform/Matching.h"

#include "analysis/Demangle.h"
#include "support/Text.h"
#include "transform/Copier.h"

#include <algorithm>

namespace bough {
namespace {

using Frames = Column<FrameId, Frame>;

/// What sets a local function apart from others of its name.
std::string_view scopeOf(const Frame &frame) {
  if (!frame.local)
    return {};
  return frame.file.empty() ? frame.module : frame.file;
}

/// The folders in which two copies of one source tree lie, with their last `/`.
struct Checkouts {
  /// Derives them from the two paths of one file.
  Checkouts(std::string_view a, std::string_view b) {
    std::size_t shared = commonTrailingComponents(a, b);
    if (shared == 0)
      return;
    std::size_t length = trailingComponents(a, shared).size();
    first = a.substr(0, a.size() - std::min(length, a.size()));
    second = b.substr(0, b.size() - std::min(length, b.size()));
    known = true;
  }

  bool contain(std::string_view a, std::string_view b) const {
    return known && a.starts_with(first) && b.starts_with(second);
  }
  bool samePlace(std::string_view a, std::string_view b) const {
    return contain(a, b) && a.substr(first.size()) == b.substr(second.size());
  }

  std::string_view first, second;
  bool known = false;
};

std::set<std::string_view> scopesOf(const Frames &frames) {
  std::set<std::string_view> scopes;
  for (const Frame &frame : frames)
    if (!scopeOf(frame).empty())
      scopes.insert(scopeOf(frame));
  return scopes;
}

/// Pairs files of one base name, the likeliest first: those at the same place
/// in their checkouts, then those outside whose paths end most alike.
std::map<std::string_view, std::string_view>
matchFiles(const Frames &frames, const Frames &reference) {
  std::string_view ourMain = mainFile(frames), theirMain = mainFile(reference);
  Checkouts checkouts(ourMain, theirMain);
  std::multimap<std::string_view, std::string_view> byBaseName;
  for (std::string_view file : scopesOf(reference))
    byBaseName.emplace(baseName(file), file);

  std::vector<std::tuple<std::size_t, std::string_view, std::string_view>>
      pairs;
  for (std::string_view ours : scopesOf(frames))
    for (auto [at, end] = byBaseName.equal_range(baseName(ours)); at != end;
         ++at) {
      std::string_view theirs = at->second;
      if (ours == theirs || checkouts.samePlace(ours, theirs))
        pairs.emplace_back(SIZE_MAX - (ours != theirs), ours, theirs);
      else if (!checkouts.contain(ours, theirs))
        pairs.emplace_back(commonTrailingComponents(ours, theirs), ours,
                           theirs);
    }
  // The file with `main` is the same file, whatever it is called.
  if (!ourMain.empty() && !theirMain.empty())
    pairs.emplace_back(0, ourMain, theirMain);
  std::sort(pairs.rbegin(), pairs.rend());

  std::map<std::string_view, std::string_view> matched;
  std::set<std::string_view> taken;
  for (auto [likeness, ours, theirs] : pairs)
    if (!matched.contains(ours) && taken.insert(theirs).second)
      matched.emplace(ours, theirs);
  return matched;
}

/// `name` without what a compiler numbers or appends as it pleases: `$_0`,
/// `'lambda1'`, `{lambda()#2}`, `.llvm.123`, `.constprop.0`, `[clone .cold]`.
std::string normalize(const std::string &name) {
  std::string bare = name.substr(0, name.find(" [clone "));
  for (const char *suffix : {".llvm.", ".__uniq.", ".lto_priv.", ".constprop.",
                             ".isra.", ".part.", ".specialized.", ".cold"})
    bare.resize(std::min(bare.size(), bare.find(suffix)));
  if (bare.starts_with("__cxx_global_"))
    bare.resize(std::min(bare.size(), bare.find('.')));
  // In a mangled name `Ul` begins a lambda.
  if (bare.find('$') != std::string::npos ||
      bare.find("Ul") != std::string::npos)
    bare = demangle(bare);

  for (std::string_view marker : {"$_", "'lambda", ")#"})
    for (std::size_t at = bare.find(marker); at != std::string::npos;
         at = bare.find(marker, at)) {
      at += marker.size();
      bare.erase(at, bare.find_first_not_of("0123456789", at) - at);
    }
  return bare;
}

/// Frames on either side that could be each other.
struct Candidates {
  std::vector<FrameId> ours, theirs;
};

class Matcher {
public:
  Matcher(const Frames &frames, const Frames &reference)
      : Ours(frames), Theirs(reference), Files(matchFiles(frames, reference)),
        Matches(frames.size()) {}

  Column<FrameId, FrameId> match() && {
    // A loop can be matched only after its function.
    for (bool owned : {false, true}) {
      std::map<Key, Candidates> groups;
      for (FrameId id : Theirs.ids())
        if (const Frame &frame = Theirs[id]; bool(frame.owner) == owned)
          groups[keyOf(frame, frame.owner, scopeOf(frame))].theirs.push_back(
              id);
      for (FrameId id : Ours.ids())
        if (const Frame &frame = Ours[id];
            bool(frame.owner) == owned && (!owned || Matches[frame.owner]))
          groups[keyOf(frame, owned ? Matches[frame.owner] : FrameId(),
                       theirScope(frame))]
              .ours.push_back(id);
      for (auto &[key, group] : groups)
        pairUp(group);
    }
    return std::move(Matches);
  }

private:
  using Key = std::tuple<FrameId, std::string, FrameKind, std::string_view,
                         std::string_view>;

  static Key keyOf(const Frame &frame, FrameId owner, std::string_view scope) {
    // A loop or region is as local as its function.
    return {owner, normalize(frame.name), frame.kind, frame.nest,
            owner ? "" : scope};
  }

  std::string_view theirScope(const Frame &frame) const {
    auto file = Files.find(scopeOf(frame));
    return file == Files.end() ? scopeOf(frame) : file->second;
  }

  /// If both sides have as many, they pair up in the order of the source, so
  /// that renumbering does no harm. Otherwise only equal names are trusted.
  void pairUp(Candidates &group) {
    if (group.ours.size() == group.theirs.size()) {
      sortBySource(group.ours, Ours);
      sortBySource(group.theirs, Theirs);
      for (std::size_t at = 0; at < group.ours.size(); ++at)
        Matches[group.ours[at]] = group.theirs[at];
      return;
    }
    auto exactly = [](const Frame &frame) {
      return std::pair(std::string_view(frame.name),
                       frame.name.empty() ? frame.line : 0);
    };
    std::map<std::pair<std::string_view, std::uint32_t>, FrameId> theirs;
    for (FrameId id : group.theirs)
      theirs.emplace(exactly(Theirs[id]), id);
    for (FrameId id : group.ours)
      if (auto match = theirs.extract(exactly(Ours[id])))
        Matches[id] = match.mapped();
  }

  static void sortBySource(std::vector<FrameId> &ids, const Frames &frames) {
    auto place = [&](FrameId id) {
      return std::tuple(frames[id].line, frames[id].name.size(),
                        std::string_view(frames[id].name));
    };
    std::sort(ids.begin(), ids.end(),
              [&](FrameId a, FrameId b) { return place(a) < place(b); });
  }

  const Frames &Ours, &Theirs;
  std::map<std::string_view, std::string_view> Files;
  Column<FrameId, FrameId> Matches;
};

} // namespace

std::string_view mainFile(const Frames &frames) {
  for (const Frame &frame : frames)
    if (frame.name == "main" && frame.kind == FrameKind::Function &&
        !frame.local)
      return frame.file;
  return {};
}

Column<FrameId, FrameId> matchFrames(const Frames &frames,
                                     const Frames &reference) {
  return Matcher(frames, reference).match();
}

Profile unifyCheckouts(const Profile &sum,
                       const std::set<std::string> &mainFiles) {
  std::set<std::pair<std::string_view, std::string_view>> locals;
  for (const Frame &frame : sum.frames())
    if (frame.local)
      locals.emplace(frame.name, frame.file);

  // A function moves to the first checkout in which it is known too.
  auto firstCopy = [&](const Frame &frame) {
    for (const std::string &other : mainFiles)
      for (const std::string &own : mainFiles) {
        Checkouts checkouts(own, other);
        if (own <= other || !checkouts.contain(frame.file, other))
          continue;
        std::string file = std::string(checkouts.second) +
                           frame.file.substr(checkouts.first.size());
        if (locals.contains({frame.name, file}))
          return file;
      }
    return frame.file;
  };

  Builder builder;
  Copier copier(sum, builder);
  for (FrameId id : sum.frames().ids())
    if (Frame frame = sum.frames()[id]; frame.local) {
      frame.file = firstCopy(frame);
      if (frame.owner)
        frame.owner = copier.frame(frame.owner);
      copier.mapFrame(id, builder.frame(frame));
    }
  copier.keepAll();
  copier.copyValues();
  return std::move(builder).finish();
}

} // namespace bough
