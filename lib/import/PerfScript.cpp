// What `perf script` prints, and perf.data by way of it:
// https://man7.org/linux/man-pages/man1/perf-script.1.html
//
//   comm [pid/]tid [cpu] time: period event: payload
//           address symbol+0xoffset (module)
//
// Any field may have been left out. Each event's periods are a metric with its
// name, and a clock's are `cpu`. `samples` counts those of the first event, and
// `samples:EVENT` those of another. Times, CPUs and payloads are ignored.

#include "import/Converter.h"
#include "import/Importing.h"
#include "import/PerfHeader.h"
#include "import/Readers.h"
#include "model/Descriptions.h"
#include "support/Text.h"
#include "support/TextIndex.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <fmt/format.h>

namespace bough {
namespace {

constexpr auto None = std::string_view::npos;

/// Where the hexadecimal digits end that begin at `index`. A table takes no
/// branch between digits and letters, which could not be predicted.
std::size_t skipHex(std::string_view text, std::size_t index) {
  static constexpr auto isHex = [] {
    std::array<bool, 256> table{};
    for (char digit : std::string_view("0123456789abcdefABCDEF"))
      table[digit] = true;
    return table;
  }();
  while (index < text.size() && isHex[static_cast<unsigned char>(text[index])])
    ++index;
  return index;
}

struct Symbol {
  std::string_view name, module;
};

/// Where the parentheses open that end `text` and have a blank before them.
std::size_t findModule(std::string_view text) {
  if (!text.ends_with(')'))
    return None;
  int depth = 0;
  for (std::size_t i = text.size(); i-- > 0;) {
    depth += (text[i] == ')') - (text[i] == '(');
    if (depth == 0)
      return i == 0 || isBlank(text[i - 1]) ? i : None;
  }
  return None;
}

/// perf prints an address after a tab, flush right in so many columns.
constexpr std::size_t AddressWidth = 16;

/// Whether `text` begins just so. All the columns are tested at once.
bool hasUsualAddress(std::string_view text) {
  if (text.size() < AddressWidth + 2 || text[0] != '\t' ||
      text[AddressWidth] == ' ' || text[AddressWidth + 1] != ' ')
    return false;
  using Columns [[gnu::vector_size(AddressWidth)]] = unsigned char;
  Columns own, before;
  std::memcpy(&own, text.data() + 1, sizeof own);
  std::memcpy(&before, text.data(), sizeof before);
  auto [left, right] = std::bit_cast<std::array<std::int64_t, 2>>(
      (own - '0' < 10) | (own - 'a' < 6) | ((own == ' ') & (before <= ' ')));
  return (left & right) == -1;
}

/// Removes the address that a frame begins with. False if there is none.
bool skipAddress(std::string_view &text) {
  if (hasUsualAddress(text)) {
    text.remove_prefix(1 + AddressWidth);
    return true;
  }
  std::size_t start = 0;
  while (start < text.size() && isBlank(text[start]))
    ++start;
  std::size_t end = skipHex(text, start);
  text.remove_prefix(end);
  return end > start && (text.empty() || isBlank(text.front()));
}

bool isFrame(std::string_view text) { return skipAddress(text); }

/// `text` without the `+0x1f` that ends its symbol. It may be left in `buffer`.
std::string_view withoutOffset(std::string_view text, std::string &buffer) {
  for (std::size_t plus = text.find('+'); plus != None;
       plus = text.find('+', plus + 1)) {
    if (!text.substr(plus).starts_with("+0x"))
      continue;
    std::string_view rest = text.substr(skipHex(text, plus + 3));
    if (rest.empty() || trim(rest).starts_with('('))
      return buffer.assign(text.substr(0, plus)).append(rest);
  }
  return text;
}

Symbol parseSymbol(std::string_view text) {
  Symbol symbol{.name = trim(text)};
  if (std::size_t open = findModule(symbol.name); open != None) {
    symbol.module = symbol.name.substr(open + 1, symbol.name.size() - open - 2);
    symbol.name = trimEnd(symbol.name.substr(0, open));
  }
  if (symbol.module == "inlined" || symbol.module == "[unknown]")
    symbol.module = {};
  return symbol;
}

/// In a JVM's map, `outer->inner` is a method and one inlined into it.
std::size_t findInlinedMethod(const Symbol &symbol) {
  std::size_t arrow = symbol.name.rfind("->");
  if (arrow == None || !symbol.module.ends_with(".map") ||
      symbol.name.starts_with("RegExp") ||
      symbol.name.substr(0, arrow).ends_with("operator"))
    return None;
  return arrow;
}

class PerfReader {
public:
  explicit PerfReader(Source &source) : Input(source) {}

  Profile read() && {
    for (std::string_view line; Input.readLine(line);)
      if (!addRepeatedFrame(line) && !addLine(line))
        Input.skipLine();
    endSample();

    if (Events.empty()) {
      Output.metric(metrics::Cpu);
      warn(Output, Input,
           "there are no samples; the run may have been too short");
    }
    if (Events.size() > 1) {
      std::vector<std::string> others;
      for (const Event &event : std::span(Events).subspan(1))
        others.push_back(event.metric.name);
      warn(Output, Input,
           fmt::format("`samples` counts only the event {}; see --metric {}",
                       Events[0].name, join(others, ", ")));
    }
    if (Lost > 0)
      warn(Output, Input,
           fmt::format("perf lost {}; lower its frequency with -F",
                       counted(toValue(Lost), "record")));
    return std::move(Output).finish();
  }

private:
  struct Event {
    std::string name;
    Metric metric; ///< The best that there is for it.
    MetricId samples, periods;
  };

  /// A line's frames, innermost first, as a range of Spelt.
  struct Frames {
    std::uint32_t first, count;
  };

  /// Frames with no symbol come in long runs, in which only the address
  /// differs.
  bool addRepeatedFrame(std::string_view line) {
    if (Stack.empty() || Stack.size() > limits::Depth ||
        LastLine->value.count != 1 ||
        line.size() != 1 + AddressWidth + LastLine->length ||
        !hasUsualAddress(line) || !line.ends_with(LastLine->text()))
      return false;
    Stack.push_back(Stack.back());
    return true;
  }

  [[gnu::noinline]] bool addLine(std::string_view line) {
    if (Current && line.starts_with('\t') && addFrame(line))
      return true;
    if (line.empty()) {
      endSample();
      return true;
    }
    // A thread's name may begin with `#`, but hardly with `# `.
    if (line == "#" || line.starts_with("# ")) {
      addComment(line.substr(1));
      return true;
    }
    const std::optional<PerfHeader> &header = Headers(line);
    if (header && (header->hasTime() || !header->event.empty() || !Current)) {
      beginSample(*header);
      return true;
    }
    if (Current && addFrame(line))
      return true;
    if (Current && isBlank(line.front())) {
      addSourceLine(trim(line));
      return true;
    }
    // The frames of a header that cannot be read belong to no other sample.
    endSample();
    return line.starts_with('#');
  }

  void addComment(std::string_view text) {
    if (trim(takeUntil(text, ':')) == "hostname")
      onlyRun(Output).host = trim(text);
  }

  void beginSample(const PerfHeader &header) {
    endSample();
    std::string_view rest = header.rest;
    if (std::string_view word = takeWord(rest);
        word.starts_with("PERF_RECORD_") ||
        header.event.starts_with("PERF_RECORD_")) {
      if (word == "PERF_RECORD_LOST" && takeWord(rest) == "lost")
        Lost += parseInteger(takeWord(rest)).value_or(0);
      return;
    }
    Current = &eventOf(header);
    Period = header.period.value_or(0);
    Payload = header.rest;
    if (!LastThread || header.tid != Last.tid || header.pid != Last.pid ||
        header.comm != Last.name) {
      Last = {.pid = header.pid,
              .tid = header.tid,
              .name = std::string(header.comm)};
      LastThread = Output.thread(Last);
      Path.clear();
    }
  }

  Event &eventOf(const PerfHeader &header) {
    auto event = std::ranges::find(Events, header.event, &Event::name);
    if (event == Events.end()) {
      constexpr std::size_t mostEvents = 4096;
      if (Events.size() == mostEvents)
        throw Error(fmt::format("there are more than {} events", mostEvents));
      Metric samples = metrics::Samples;
      if (Events.empty())
        onlyRun(Output).properties["event"] = header.event;
      else
        samples.name += fmt::format(":{}", header.event);
      event = Events.insert(
          event, {std::string(header.event), samples, Output.metric(samples)});
      Output.describe(Output.metric(samples), sampledBy(samples));
    }
    if (header.period && !event->periods) {
      Metric samples = std::exchange(event->metric, periodMetric(header.event));
      event->periods = Output.metric(event->metric);
      Output.describe(event->periods, sampledBy(samples));
    }
    if (std::string &preferred = Output.metadata().preferredMetric;
        preferred.empty())
      preferred = event->metric.name;
    return *event;
  }

  Metric periodMetric(std::string_view event) {
    if (!event.starts_with("cpu-clock") && !event.starts_with("task-clock"))
      return {event.empty() ? "period" : std::string(event), "count"};
    return std::exchange(HasClock, true)
               ? Metric{std::string(event), "nanoseconds"}
               : metrics::Cpu;
  }

  /// But for its address and offset, nearly every frame has been seen before.
  bool addFrame(std::string_view line) {
    if (!skipAddress(line))
      return false;
    line = withoutOffset(line, Scratch);
    LastLine = &Lines.findOrAdd(line, [&] { return spell(parseSymbol(line)); });
    if (Stack.size() > limits::Depth)
      throw Error(fmt::format("the stack is deeper than the limit of {} frames",
                              limits::Depth));
    for (std::uint32_t i = 0; i < LastLine->value.count; ++i)
      Stack.push_back(Spelt[LastLine->value.first + i]);
    return true;
  }

  Frames spell(Symbol symbol) {
    std::uint32_t first = Spelt.size();
    for (std::size_t arrow; (arrow = findInlinedMethod(symbol)) != None;) {
      Spelt.push_back(frameOf({symbol.name.substr(arrow + 2), symbol.module}));
      symbol.name = symbol.name.substr(0, arrow);
    }
    Spelt.push_back(frameOf(symbol));
    return {first, std::uint32_t(Spelt.size() - first)};
  }

  FrameId frameOf(const Symbol &symbol) {
    Frame frame{.name = std::string(symbol.name),
                .module = std::string(symbol.module)};
    if (!frame.module.empty())
      Output.metadata().modules.insert({.path = frame.module});
    if (!frame.name.empty() && frame.name != "[unknown]")
      return Output.frame(frame);
    if (frame.module.empty())
      return Output.placeholder("[unknown]");
    frame.kind = FrameKind::Library;
    frame.name = frame.module.starts_with('[')
                     ? frame.module
                     : fmt::format("[{}]", baseName(frame.module));
    return Output.frame(frame);
  }

  /// `-F +srcline` puts `file:line` under each frame. Other indented lines are
  /// registers, branches and such.
  void addSourceLine(std::string_view text) {
    std::size_t colon = text.rfind(':');
    if (Stack.size() > 1 || colon == None)
      return;
    std::string_view after = text.substr(colon + 1);
    if (std::uint32_t line = toLine(parseInteger(takeWord(after)).value_or(0)))
      Place = {.file = std::string(text.substr(0, colon)), .line = line};
  }

  void endSample() {
    if (!Current)
      return;
    // Without call chains, the one frame ends the header's line.
    if (Stack.empty())
      addFrame(Payload);
    ContextId context =
        Stack.empty() ? unattributed(Output, LastThread) : placeStack();
    charge(context, Current->samples, 1);
    charge(context, Current->periods, Period);
    Current = nullptr;
    Stack.clear();
    Place.reset();
  }

  void charge(ContextId context, MetricId metric, Value value) {
    Output.add(context, metric, value);
    if (Place)
      Output.locate(context, *Place, metric, value);
  }

  /// The outer frames are usually those of the sample before.
  ContextId placeStack() {
    auto frame = Stack.rbegin();
    std::size_t depth = 0;
    for (; frame != Stack.rend() && depth < Path.size() &&
           Path[depth].first == *frame;
         ++frame)
      ++depth;
    ContextId context = depth ? Path[depth - 1].second : Root;
    Path.resize(Stack.size());
    for (; frame != Stack.rend(); ++frame) {
      context = Output.child(context, *frame, LastThread);
      Path[depth++] = {*frame, context};
    }
    return context;
  }

  Source &Input;
  Builder Output;
  std::vector<Event> Events;
  bool HasClock = false;
  Real Lost = 0;

  TextIndex<Frames> Lines;
  const TextIndex<Frames>::Entry *LastLine = nullptr;
  std::vector<FrameId> Spelt;
  PerfHeaderParser Headers;
  std::string Scratch;

  // The sample that is being read, if Current is set.
  Event *Current = nullptr;
  Value Period = 0;
  std::string Payload;
  std::vector<FrameId> Stack;
  std::optional<Location> Place;

  Thread Last;
  ThreadId LastThread;
  std::vector<std::pair<FrameId, ContextId>> Path;
};

} // namespace

bool isPerfScript(std::string_view head) {
  constexpr std::size_t titleLines = 20;
  for (std::size_t others = 0; !head.empty() && others < titleLines;) {
    std::string_view line = trimEnd(takeLine(head));
    if (line.empty() || line.starts_with('#'))
      continue;
    ++others;
    std::optional<PerfHeader> header = parsePerfHeader(line);
    if (!header)
      continue;
    std::string_view rest = head, next = takeLine(rest);
    if (header->hasTime() || !header->event.empty()
            ? (header->hasTime() && !header->event.empty()) || isFrame(next) ||
                  isFrame(header->rest)
            : next.starts_with("\t ") && isFrame(next))
      return true;
  }
  return false;
}

Profile readPerfScript(Source &source) { return PerfReader(source).read(); }

bool isPerfData(std::string_view head) {
  return head.starts_with("PERFILE2") || head.starts_with("2ELIFREP");
}

Profile readPerfData(Source &source) {
  // perf's own demangling drops the parameters, which would merge overloads.
  // Its search for inlined frames takes minutes on a large library.
  return readConverted(
      source,
      {.command = {"perf", "script", "--header", "--show-lost-events",
                   "--no-demangle", "--no-inline", "--fields=+pid", "--force",
                   "--input"},
       .package = "linux-perf"},
      readPerfScript);
}

} // namespace bough
