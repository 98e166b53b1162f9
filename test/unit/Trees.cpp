#include "Trees.h"

#include "bough/IO.h"
#include "bough/Names.h"
#include "bough/Traversal.h"
#include "export/Writers.h"
#include "formats/Stored.h"
#include "support/Text.h"

#include <sstream>

namespace bough::test {

Profile parse(std::string_view bytes) {
  Source source = Source::fromBytes("input", bytes);
  return read(source);
}

static Frame frameFrom(std::string_view text, FrameId function) {
  if (text.starts_with("loop"))
    return {.kind = FrameKind::Loop,
            .name = std::string(text),
            .owner = function,
            .nest = std::string(text.substr(4))};
  if (text.starts_with('['))
    return {.kind = FrameKind::Placeholder, .name = std::string(text)};
  Frame frame{.system = text.starts_with("std::"),
              .local = text.starts_with("static ")};
  if (frame.local)
    takeUntil(text, ' ');
  frame.name = takeUntil(text, '@');
  frame.file = text;
  return frame;
}

Profile tree(const std::vector<Metric> &metrics, std::string_view text) {
  Builder builder;
  builder.metadata().runs.emplace_back();
  for (const Metric &metric : metrics)
    builder.metric(metric);
  while (!text.empty()) {
    std::string_view line = trim(takeUntil(text, '\n'));
    if (line.empty())
      continue;
    ThreadId thread;
    if (line[0] == 'T' && isDigit(line[1]))
      thread = builder.thread(
          {.tid = std::stoi(std::string(takeUntil(line, ' ').substr(1)))});

    std::vector<Value> values(metrics.size());
    for (std::size_t at = values.size(); at-- > 0;) {
      values[at] = std::stoll(std::string(line.substr(line.rfind(' '))));
      line = trim(line.substr(0, line.rfind(' ')));
    }
    ContextId context = Root;
    for (FrameId function; !line.empty();) {
      FrameId frame = builder.frame(frameFrom(takeUntil(line, ';'), function));
      if (!builder.frames()[frame].isScope())
        function = frame;
      context = builder.child(context, frame, thread);
    }
    for (std::size_t at = 0; at < values.size(); ++at)
      builder.add(context, builder.metric(metrics[at]), values[at]);
  }
  return std::move(builder).finish();
}

std::string folded(const Profile &profile, std::string_view metric) {
  std::stringstream text;
  writeFolded(profile, {metric.empty() ? MetricId() : profile.metric(metric)},
              text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);)
    lines.push_back(line);
  return join(lines, ", ");
}

std::string stored(const Profile &profile) {
  std::ostringstream bytes;
  writeStored(profile, {}, bytes);
  return bytes.str();
}

std::string pathOf(const Profile &profile, ContextId context) {
  std::string path;
  for (ContextId step : PathToRoot(profile, context))
    path.insert(0, fullName(profile.frame(step)) + (path.empty() ? "" : ";"));
  return path;
}

ContextId contextAt(const Profile &profile, std::string_view path) {
  for (ContextId context : profile.contexts())
    if (pathOf(profile, context) == path)
      return context;
  throw Error("no context " + std::string(path));
}

FrameId frameNamed(const Profile &profile, std::string_view name) {
  for (FrameId frame : profile.frames().ids())
    if (fullName(profile.frames()[frame]) == name)
      return frame;
  throw Error("no frame " + std::string(name));
}

std::string errorOf(const std::function<void()> &action) {
  try {
    action();
  } catch (const Error &error) {
    return error.what();
  }
  return "no error";
}

} // namespace bough::test
