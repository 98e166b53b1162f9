#include "transform/Copier.h"

#include "bough/Traversal.h"
#include "model/Placeholders.h"
#include "sidedata/Creator.h"

#include <algorithm>

namespace bough {

Copier::Copier(const Profile &source, Builder &target, bool keepThreads)
    : Source(source), Target(target), Frames(source.frames().size()),
      Threads(source.threads().size()), Targets(source.size()),
      Fates(source.size(), Fate::Dropped) {
  Targets[Root] = Root;
  Fates[Root] = Fate::Kept;
  if (!source.hasContexts())
    target.setGraphOnly();

  const Metadata &from = source.metadata();
  Metadata &to = target.metadata();
  if (keepThreads)
    for (ThreadId id : source.threads().ids()) {
      Thread thread = source.threads()[id];
      thread.run += to.runs.size();
      Threads[id] = target.thread(thread);
    }
  to.runs.insert(to.runs.end(), from.runs.begin(), from.runs.end());
  to.modules.insert(from.modules.begin(), from.modules.end());
  to.warnings.insert(from.warnings.begin(), from.warnings.end());
  to.preferredMetric = std::max(to.preferredMetric, from.preferredMetric);
}

FrameId Copier::frame(FrameId id) {
  if (Frames[id])
    return Frames[id];
  if (!Source.frames()[id].owner)
    return Frames[id] = Target.frame(Source.frames()[id]);
  Frame owned = Source.frames()[id];
  owned.owner = frame(owned.owner);
  return Frames[id] = Target.frame(owned);
}

ThreadId Copier::thread(ContextId context) const {
  ThreadId id = Source.thread(context);
  return id ? Threads[id] : Unthreaded;
}

void Copier::keepUnder(ContextId context, ContextId parent) {
  Targets[context] =
      Target.child(parent, frame(Source.frameId(context)), thread(context));
  Fates[context] = Fate::Kept;
}

void Copier::keepAll() {
  for (ContextId context : Source.contexts())
    keep(context);
}

void Copier::hide(ContextId context) {
  Targets[context] = target(Source.parent(context));
  Fates[context] = Fate::Hidden;
}

void Copier::hideInto(ContextId context, std::string_view name) {
  hide(context);
  Counts.resize(Source.size());
  Counts[context] = placeholderAt(context, name);
}

void Copier::pool(ContextId context, std::string_view name) {
  Targets[context] = placeholderAt(context, name);
  Fates[context] = Fate::Pooled;
}

ContextId Copier::placeholderAt(ContextId context, std::string_view name) {
  ContextId above = target(Source.parent(context));
  if (above != Root) {
    const Frame &frame = Target.frames()[Target.frameId(above)];
    if (frame.kind == FrameKind::Placeholder && frame.name == name)
      return above;
  }
  return Target.child(above, Target.placeholder(name), thread(context));
}

/// Where a self value goes. None if it is dropped.
ContextId Copier::destination(ContextId context, Subject subject) {
  ContextId to = Targets[context];
  if (Fates[context] == Fate::Kept)
    return to;
  if (Fates[context] == Fate::Dropped)
    return {};

  if (Fates[context] == Fate::Hidden) {
    bool pooled = !Counts.empty() && Counts[context];
    if (subject == Subject::Work || !pooled) {
      if (subject == Subject::Entries)
        return {};
      if (to == Root)
        return Target.child(Root, Target.placeholder(placeholders::Hidden),
                            thread(context));
      // A function or region may take over the iterations of its hidden loops.
      // A loop may not, as its own count would then be wrong.
      bool intoLoop =
          Target.frames()[Target.frameId(to)].kind == FrameKind::Loop;
      return subject == Subject::Repetitions && intoLoop ? ContextId() : to;
    }
    to = Counts[context];
  }

  // In a placeholder too, the counts of loops stay apart from those of calls.
  if (subject == Subject::Work || !Source.frame(context).isScope() ||
      !Source.hasContexts())
    return to;
  return Target.child(to,
                      Target.frame({.kind = FrameKind::Loop,
                                    .name = std::string(placeholders::Loops),
                                    .owner = Target.frameId(to)}));
}

void Copier::copyCrossCalls(const Column<MetricId, MetricId> &metrics,
                            Value sign) {
  for (const CrossCall &call : Source.crossCalls()) {
    ContextId caller = target(call.caller), callee = target(call.callee);
    // Calls between two contexts that were pooled into the same placeholder are
    // dropped.
    bool survives = Fates[call.callee] == Fate::Kept ||
                    (Fates[call.callee] == Fate::Pooled && caller != callee);
    if (survives && caller && metrics[call.metric])
      Target.addCrossCall(caller, callee, metrics[call.metric],
                          sign * call.value);
  }
}

void Copier::copyValues(Contents contents) {
  Column<MetricId, MetricId> metrics;
  for (MetricId from : Source.metrics().ids()) {
    auto mapped = Metrics.find(from.index);
    metrics.push_back(mapped != Metrics.end()
                          ? mapped->second
                          : Target.metric(Source.metrics()[from]));
    if (!metrics[from])
      continue;
    Target.describe(metrics[from], Source.description(from));
    Subject subject = Source.description(from).subject;
    for (ContextId context : Source.contexts())
      if (Value value = Source.self(from)[context]; value != 0)
        if (ContextId to = destination(context, subject))
          Target.add(to, metrics[from], contents.sign * value);
  }
  copyCrossCalls(metrics, contents.sign);

  if (contents.locations)
    for (const LocatedValue &row : Source.locatedValues())
      if (metrics[row.metric])
        if (ContextId to = destination(row.context,
                                       Source.description(row.metric).subject))
          Target.locate(to, Source.locations()[row.location],
                        metrics[row.metric], contents.sign * row.value);

  if (contents.attachments)
    copyAttachments(contents);
}

void Copier::copyAttachments(const Contents &contents) {
  std::set<const side::Kind *> amended;
  for (Attachment attachment : Source.attachments()) {
    if (const side::Kind *kind = side::findKind(attachment.name)) {
      Fate fate = Fates[attachment.context];
      if ((contents.skipKind && contents.skipKind(*kind)) ||
          (fate == Fate::Hidden && kind->hidden == side::Kind::Drop) ||
          (fate == Fate::Pooled && kind->pruned == side::Kind::Drop))
        continue;
      if (kind->amend && amended.insert(kind).second)
        kind->amend(Source, Fates, Target);
    }
    attachment.context = destination(attachment.context, Subject::Work);
    if (attachment.caller)
      attachment.caller = target(attachment.caller);
    attachment.weight *= contents.sign;
    if (attachment.context)
      Target.attach(attachment);
  }
}

Profile dropEmptyContexts(const Profile &profile) {
  Column<ContextId, char> needed(profile.size());
  for (const CrossCall &call : profile.crossCalls())
    needed[call.caller] = needed[call.callee] = true;
  std::vector<const Attachment *> creators;
  for (const Attachment &attachment : profile.attachments())
    if (attachment.name != side::Creator::Rules.name)
      needed[attachment.context] = true;
    else if (attachment.caller)
      creators.push_back(&attachment);
  for (ContextId context : profile.contextsBottomUp()) {
    for (MetricId metric : profile.metrics().ids())
      needed[context] |= profile.self(metric)[context] != 0;
    needed[profile.parent(context)] |= needed[context];
  }
  // A context that stays needs its creator, which may need one of its own. So
  // repeat until nothing more is added.
  const auto keepCreator = [&](const Attachment *row) {
    if (needed[row->context])
      for (ContextId above : PathToRoot(profile, row->caller))
        needed[above] = true;
    return needed[row->context];
  };
  while (std::erase_if(creators, keepCreator) > 0)
    continue;

  Builder builder;
  Copier copier(profile, builder);
  for (ContextId context : profile.contexts())
    if (needed[context])
      copier.keep(context);
  copier.copyValues();
  return std::move(builder).finish();
}

} // namespace bough
