#include "bough/Names.h"

#include "abi/Shorten.h"
#include "analysis/Demangle.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough {
namespace {

using abi::NameDetail;
using abi::shorten;
using Names = Column<FrameId, std::string>;

/// A name that needs more than this to stand apart is numbered instead.
constexpr std::size_t LongestDetailedName = 72;

/// Only C++ names are shortened, since parentheses mean other things in Go,
/// Python and JavaScript.
bool isCxx(const Frame &frame, std::string_view full) {
  return frame.kind == FrameKind::Function &&
         (full != frame.name || full.find("::") != std::string_view::npos);
}

/// Calls `visit` with each run of two or more `frames` that have one name.
template <typename Visit>
void forEachClash(std::vector<FrameId> frames, const Names &names,
                  Visit visit) {
  std::stable_sort(frames.begin(), frames.end(),
                   [&](FrameId a, FrameId b) { return names[a] < names[b]; });
  for (auto first = frames.begin(); first != frames.end();) {
    auto last = std::find_if(first, frames.end(), [&](FrameId frame) {
      return names[frame] != names[*first];
    });
    if (last - first > 1)
      visit(std::vector(first, last));
    first = last;
  }
}

class Namer {
public:
  explicit Namer(const Profile &profile) : Frames(profile.frames()) {
    for (FrameId frame : Frames.ids()) {
      Full.push_back(fullName(Frames[frame]));
      Result.push_back(detailed(frame, {}));
      if (Frames[frame].kind == FrameKind::Function)
        Functions.push_back(frame);
    }
  }

  /// Tells apart the functions whose full names differ.
  void separateOverloads() {
    forEachClash(Functions, Result,
                 [&](const std::vector<FrameId> &clash) { separate(clash); });
  }

  /// Tells apart the rest, which are local to different files.
  void separateFiles() {
    forEachClash(Functions, Result, [&](const std::vector<FrameId> &clash) {
      for (FrameId frame : clash)
        Result[frame] += fmt::format(" ({})", whereabouts(frame, clash));
    });
  }

  Names take() && { return std::move(Result); }

private:
  std::string detailed(FrameId frame, NameDetail detail) const {
    return isCxx(Frames[frame], Full[frame]) ? shorten(Full[frame], detail)
                                             : Full[frame];
  }

  /// Spells `symbols` at one level of detail. Returns, by symbol, those names
  /// that are short enough and that no other of the symbols shares.
  std::map<std::string_view, std::string>
  distinctNames(const std::map<std::string_view, FrameId> &symbols,
                NameDetail detail) const {
    std::map<std::string, std::vector<std::string_view>> byName;
    for (auto [symbol, frame] : symbols)
      byName[detailed(frame, detail)].push_back(symbol);
    std::map<std::string_view, std::string> distinct;
    for (const auto &[name, bearers] : byName)
      if (name.size() <= LongestDetailedName && bearers.size() == 1)
        distinct.emplace(bearers.front(), name);
    return distinct;
  }

  /// Gives `clash` the least detail that tells the most of them apart, and
  /// numbers the others.
  void separate(const std::vector<FrameId> &clash) {
    std::map<std::string_view, FrameId> symbols;
    for (FrameId frame : clash)
      symbols.emplace(Frames[frame].name, frame);
    if (symbols.size() == 1)
      return;

    std::map<std::string_view, std::string> names;
    for (NameDetail detail : abi::MoreDetail)
      if (names.size() < symbols.size())
        if (auto more = distinctNames(symbols, detail);
            more.size() > names.size())
          names = std::move(more);
    std::size_t number = 0;
    for (auto [symbol, frame] : symbols)
      if (!names.contains(symbol))
        names[symbol] = fmt::format("{}#{}", Result[frame], ++number);
    for (FrameId frame : clash)
      Result[frame] = names[Frames[frame].name];
  }

  /// Returns the shortest end of the frame's path that no other frame of
  /// `clash` shares.
  std::string_view whereabouts(FrameId frame,
                               const std::vector<FrameId> &clash) const {
    auto pathOf = [&](FrameId id) -> std::string_view {
      return Frames[id].file.empty() ? Frames[id].module : Frames[id].file;
    };
    // A Java method's nest is its descriptor.
    if (!Frames[frame].nest.empty())
      return Frames[frame].nest;
    std::size_t shared = 0;
    for (FrameId other : clash)
      if (other != frame)
        shared = std::max(
            shared, commonTrailingComponents(pathOf(frame), pathOf(other)));
    return pathOf(frame).empty()
               ? "unknown file"
               : trailingComponents(pathOf(frame), shared + 1);
  }

  const Column<FrameId, Frame> &Frames;
  std::vector<FrameId> Functions;
  Names Full, Result;
};

} // namespace

std::string fullName(const Frame &frame) {
  if (frame.kind == FrameKind::Loop && frame.name.empty())
    return fmt::format("loop@{}:{}", baseName(frame.file), frame.line);
  return frame.kind == FrameKind::Function ? demangle(frame.name) : frame.name;
}

std::string shortName(const Frame &frame) {
  std::string full = fullName(frame);
  return isCxx(frame, full) ? shorten(full) : full;
}

Names displayNames(const Profile &profile) {
  Namer namer(profile);
  namer.separateOverloads();
  namer.separateFiles();
  return std::move(namer).take();
}

Names exportedNames(const Profile &profile) {
  const std::set<Module> &modules = profile.metadata().modules;
  if (std::any_of(modules.begin(), modules.end(),
                  [](const Module &module) { return module.instrumented; })) {
    Namer namer(profile);
    namer.separateOverloads();
    return std::move(namer).take();
  }
  Names names;
  for (const Frame &frame : profile.frames())
    names.push_back(frame.name.empty() ? fullName(frame) : frame.name);
  return names;
}

} // namespace bough
