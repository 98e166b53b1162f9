#include "bough/Filter.h"

#include "bough/Names.h"
#include "model/Placeholders.h"
#include "support/Text.h"
#include "transform/Copier.h"

#include <algorithm>
#include <fmt/format.h>
#include <re2/re2.h>

namespace bough {
namespace {

using FrameSet = Column<FrameId, char>;
using ContextSet = Column<ContextId, char>;

class Pattern {
public:
  explicit Pattern(const std::string &text) : Expression(text, RE2::Quiet) {
    if (!Expression.ok())
      throw Error(
          fmt::format("bad pattern \"{}\": {}", text, Expression.error()));
  }

  bool isIn(const std::string &name) const {
    return RE2::PartialMatch(name, Expression);
  }

  /// Whether it matches more of `place` than a bare word.
  bool locates(const std::string &place) const {
    re2::StringPiece match;
    return Expression.Match(place, 0, place.size(), RE2::UNANCHORED, &match,
                            1) &&
           std::string_view(match.data(), match.size()).find_first_of("./@") !=
               std::string_view::npos;
  }

private:
  RE2 Expression;
};

/// Whether a library function is a part of the C or C++ library. Where those
/// are linked statically, only a reserved name tells.
bool isOfLanguageRuntime(const Frame &frame) {
  static const RE2 modules(
      R"(^(lib(c|m|mvec|gcc_s|stdc\+\+|c\+\+(abi)?)\.so|ld-linux))");
  const std::string module(baseName(frame.module));
  if (module.find(".so") != std::string::npos)
    return RE2::PartialMatch(module, modules);
  return frame.name.starts_with('_') && !frame.name.starts_with("_Z");
}

/// Whether `frame` is in the uninstrumented module that `matches` picks by a
/// name such as `[libc.so.6]`.
template <typename Matches>
bool isInLibrary(const Frame &frame, Matches matches) {
  return frame.isLibraryFunction() &&
         matches(fmt::format("[{}]", baseName(frame.module)));
}

class Filtering {
public:
  Filtering(const Profile &profile, const Filter &filter)
      : Input(profile), Options(filter), Focus(pick("--focus", filter.focus)),
        Ignore(pick("--ignore", filter.ignore)),
        Hide(pick("--hide", filter.hide)),
        ShowFrom(pick("--show-from", filter.showFrom)) {}

  Profile run() && {
    ContextSet selected = select(), needed = selected;
    for (ContextId context : Input.contextsBottomUp())
      needed[Input.parent(context)] |= needed[context];

    Copier copier(Input, Output, /*keepThreads=*/false);
    for (ThreadId id : Input.threads().ids())
      if (Threads[id])
        copier.mapThread(id, Output.thread(Input.threads()[id]));

    ContextSet shown = below(ShowFrom, /*ifNoPattern=*/true);
    Column<ContextId, std::uint32_t> depth(Input.size());
    for (ContextId context : Input.contexts()) {
      if (!needed[context])
        continue;
      depth[context] = depth[Input.parent(context)];
      bool tooDeep = Options.depth > 0 && depth[context] == Options.depth;
      if (isTag(Input.frame(context))) {
        copier.keep(context);
      } else if (!shown[context] || tooDeep || isHidden(context)) {
        copier.hide(context);
      } else if (isCollapsed(context)) {
        if (Options.system == SystemFrames::CollapseKeepingCounts)
          copier.hideInto(context, placeholders::Internals);
        else
          copier.hide(context);
      } else {
        copier.keep(context);
        ++depth[context];
      }
      if (!selected[context])
        copier.dropValues(context);
    }
    copier.copyValues();
    return std::move(Output).finish();
  }

private:
  FrameSet pick(std::string_view option, std::string_view patterns) {
    if (patterns.empty())
      return {};
    Input.requireContexts(option);
    FrameSet set(Input.frames().size());
    while (!patterns.empty()) {
      std::string pattern(takeUntil(patterns, '\n'));
      if (pattern.empty())
        continue;
      std::vector<FrameId> found = findFrames(Input, pattern);
      std::erase_if(found,
                    [&](FrameId id) { return isTag(Input.frames()[id]); });
      if (found.empty())
        warnOfNoMatch(option, pattern);
      for (FrameId frame : found)
        set[frame] = true;
    }
    return set;
  }

  Column<ThreadId, char> pickThreads() {
    const std::string &text = Options.thread;
    Column<ThreadId, char> set(Input.threads().size(), text.empty());
    if (text.empty())
      return set;
    auto pickIf = [&](const auto &matches) {
      for (ThreadId id : set.ids())
        set[id] = matches(Input.threads()[id]);
      return std::count(set.begin(), set.end(), true) > 0;
    };
    // A main thread's id is also that of its process, and then means the
    // thread.
    if (!pickIf([&](auto &it) { return std::to_string(it.tid) == text; }) &&
        !pickIf([&](auto &it) { return std::to_string(it.pid) == text; }) &&
        !pickIf([&](auto &it) { return it.name == text; }) &&
        !pickIf([pattern = std::make_shared<Pattern>(text)](auto &it) {
          return pattern->isIn(it.name);
        }))
      warnOfNoMatch("--thread", text);
    return set;
  }

  void warnOfNoMatch(std::string_view option, std::string_view pattern) {
    Output.metadata().warnings.insert(
        fmt::format("{} \"{}\" matches nothing", option, pattern));
  }

  /// The contexts on whose stack one of `frames` stands.
  ContextSet below(const FrameSet &frames, bool ifNoPattern) const {
    ContextSet set(Input.size(), frames.empty() && ifNoPattern);
    if (!frames.empty())
      for (ContextId context : Input.contexts())
        set[context] =
            set[Input.parent(context)] || frames[Input.frameId(context)];
    return set;
  }

  /// The contexts whose values stay.
  ContextSet select() const {
    ContextSet selected = below(Focus, true), shown = below(ShowFrom, true),
               ignored = below(Ignore, false);
    for (ContextId context : Input.contexts()) {
      ThreadId thread = Input.thread(context);
      selected[context] &= shown[context] && !ignored[context] &&
                           (thread ? Threads[thread] : Options.thread.empty());
    }
    return selected;
  }

  bool isSystem(ContextId context) const {
    if (context == Root)
      return false;
    const Frame &frame = Input.frame(context);
    return frame.system || (frame.owner && Input.frames()[frame.owner].system);
  }

  bool isCollapsed(ContextId context) const {
    const ContextId parent = Input.parent(context);
    if (Options.system == SystemFrames::Show || !isSystem(context) ||
        !isSystem(parent))
      return false;
    const Frame &frame = Input.frame(context), &above = Input.frame(parent);
    if (!frame.isLibraryFunction() || frame.module.empty())
      return true;
    // The entry to a library stays, also where a system header has called it.
    return above.isLibraryFunction() && above.module == frame.module &&
           isOfLanguageRuntime(frame);
  }

  bool isHidden(ContextId context) const {
    const Frame &frame = Input.frame(context);
    if (frame.kind == FrameKind::Loop && !Options.loops)
      return true;
    if (Options.system == SystemFrames::Hide && isSystem(context))
      return true;
    return !Hide.empty() &&
           (Hide[Input.frameId(context)] || (frame.owner && Hide[frame.owner]));
  }

  const Profile &Input;
  const Filter &Options;
  Builder Output;
  FrameSet Focus, Ignore, Hide, ShowFrom;
  Column<ThreadId, char> Threads = pickThreads();
};

bool changesNothing(const Profile &profile, const Filter &filter) {
  return filter.focus.empty() && filter.ignore.empty() && filter.hide.empty() &&
         filter.showFrom.empty() && filter.thread.empty() &&
         filter.depth == 0 &&
         std::none_of(profile.frames().begin(), profile.frames().end(),
                      [&](const Frame &frame) {
                        return (frame.system &&
                                filter.system != SystemFrames::Show) ||
                               (frame.kind == FrameKind::Loop && !filter.loops);
                      });
}

} // namespace

std::vector<FrameId> findFrames(const Profile &profile,
                                const std::string &pattern) {
  // A plain word may be a name and a part of others too; it means all of them.
  bool isWord = pattern.find_first_of("()[]<>*+?{}|^$\\#") == std::string::npos;
  std::vector<FrameId> found;
  if (!isWord) {
    Column<FrameId, std::string> names = displayNames(profile);
    for (FrameId id : profile.frames().ids())
      if (const Frame &frame = profile.frames()[id];
          pattern == names[id] || pattern == frame.name ||
          pattern == fullName(frame) || pattern == shortName(frame) ||
          isInLibrary(frame,
                      [&](const std::string &name) { return name == pattern; }))
        found.push_back(id);
    if (!found.empty())
      return found;
  }

  Pattern expression(pattern);
  for (FrameId id : profile.frames().ids()) {
    const Frame &frame = profile.frames()[id];
    std::string name = shortName(frame);
    if (pattern == frame.name || expression.locates(frame.file) ||
        expression.locates(frame.module) ||
        (pattern.find("\\[") != std::string::npos &&
         isInLibrary(frame,
                     [&](const std::string &module) {
                       return expression.isIn(module);
                     })) ||
        (frame.kind == FrameKind::Loop ? expression.locates(name)
                                       : expression.isIn(name)))
      found.push_back(id);
  }
  return found;
}

Profile filter(const Profile &profile, const Filter &filter) {
  if (changesNothing(profile, filter))
    return profile;
  if (filter.depth > 0)
    profile.requireContexts("--depth");
  if (filter.system == SystemFrames::Hide)
    profile.requireContexts("--system hide");
  return Filtering(profile, filter).run();
}

} // namespace bough
