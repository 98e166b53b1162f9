// Callgrind's format, of which Cachegrind's is a subset:
// https://valgrind.org/docs/manual/cl-format.html
//
// It holds a call graph and no contexts. Each event is a metric, and parts and
// threads are summed. Jumps and derived events are ignored. The suffixes of
// --separate-recs and --separate-callers stay part of the name.

#include "formats/CallgrindMarks.h"
#include "import/Importing.h"
#include "import/Readers.h"
#include "model/Checked.h"
#include "support/RunProperties.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <unordered_map>

namespace bough {
namespace {

std::optional<std::uint64_t> parseNumber(std::string_view word) {
  return word.starts_with("0x")
             ? parseInteger<std::uint64_t>(word.substr(2), 16)
             : parseInteger<std::uint64_t>(word);
}

/// Cachegrind writes `.` for zero, and Xdebug's memory costs can be negative.
Value parseCost(std::string_view word) {
  if (word == ".")
    return 0;
  if (auto cost = word.starts_with("0x") ? parseInteger(word.substr(2), 16)
                                         : parseInteger(word))
    return *cost;
  throw Error("expected a count of at most 63 bits, found " + excerpt(word));
}

/// Valgrind counts instructions, accesses, branches and system calls exactly.
/// Its misses depend on addresses, and on the caches of the machine.
bool isExactEvent(std::string_view name) {
  constexpr std::string_view exact[] = {"Ir", "Dr", "Dw",      "Bc",
                                        "Bi", "Ge", "sysCount"};
  return std::ranges::count(exact, name) > 0;
}

bool isCostLine(std::string_view line) {
  return isDigit(line[0]) || line[0] == '+' || line[0] == '-' || line[0] == '*';
}

/// `(id) name` defines a name, and `(id)` stands for it from then on.
class NameTable {
public:
  std::string resolve(std::string_view text) {
    if (std::optional<std::string> name = lookUp(text))
      return *name;
    throw Error(fmt::format("the name {} is used but not defined", text));
  }

  /// For a file or object that it does not know Valgrind writes `???`, and its
  /// early versions an id that they never define.
  std::string resolvePath(std::string_view text) {
    std::string path = lookUp(text).value_or("");
    return path == "???" ? "" : path;
  }

private:
  std::optional<std::string> lookUp(std::string_view text) {
    std::size_t close = text.find(')');
    std::optional<std::uint64_t> id;
    if (text.starts_with('(') && close != std::string_view::npos)
      id = parseNumber(text.substr(1, close - 1));
    if (!id)
      return std::string(text);
    if (std::string_view name = trim(text.substr(close + 1)); !name.empty())
      return Names[*id] = name;
    auto known = Names.find(*id);
    return known == Names.end() ? std::nullopt : std::optional(known->second);
  }

  std::unordered_map<std::uint64_t, std::string> Names;
};

class CallgrindReader {
public:
  explicit CallgrindReader(Source &source) : Input(source) {
    Output.setGraphOnly();
  }

  Profile read() && {
    for (std::string_view line; Input.readLine(line);)
      if (line = trim(line);
          !line.empty() && !line.starts_with('#') && !addLine(line))
        Input.skipLine();
    if (Events.empty())
      throw Error("there is no \"events:\" line");
    if (PendingCalls || (WritesTotals && !HasTotals)) {
      warn(Output, Input, "the file is cut short");
      onlyRun(Output).properties[run_property::Incomplete] =
          Input.name() + " is cut short";
    }
    if (HasJumps)
      warn(Output, Input, "left out the counts of jumps");
    if (!Part.empty() || !ThreadNumber.empty())
      onlyRun(Output).properties[run_property::Part] =
          Part + (ThreadNumber.empty() ? "" : " of thread " + ThreadNumber);
    // Which calls the machine code makes is the inliner's choice, and the
    // instructions say all that they could.
    if (CountedCalls && HasInstructions)
      Output.describe(CountedCalls,
                      {.accuracy = MetricDescription::Accuracy::Exact,
                       .subject = MetricDescription::Subject::Entries});
    return std::move(Output).finish();
  }

private:
  struct Event {
    MetricId metric;
    Value sum = 0; ///< In this part.
  };

  struct Position {
    std::string kind;
    std::uint64_t value = 0;
  };

  bool addLine(std::string_view line) {
    if (isCostLine(line))
      return addCosts(line);
    std::size_t mark = line.find_first_of("=:");
    if (mark == std::string_view::npos)
      return false;
    std::string_view key = line.substr(0, mark);
    std::string_view value = trim(line.substr(mark + 1));
    return line[mark] == '=' ? addSpecification(key, value)
                             : addHeader(key, value);
  }

  bool addHeader(std::string_view key, std::string_view value) {
    if (key == "events")
      setEvents(value);
    else if (key == "event")
      describeEvent(value);
    else if (key == "positions")
      setPositions(value);
    else if (key == "totals")
      checkTotals(value);
    else if (key == "cmd")
      onlyRun(Output).command = splitWords(value);
    else if (key == "creator")
      WritesTotals = value.starts_with("callgrind-");
    else if (key == "desc")
      CountsCalls &= value != UncountedCalls;
    else if (key == "version" && parseInteger(takeUntil(value, '.')) > 1)
      throw Error("only version 1 of the callgrind format is known");
    else if (key == "pid")
      onlyRun(Output).properties[run_property::Process] = value;
    else if (key == "part")
      Part = value;
    else if (key == "thread")
      ThreadNumber = value;
    else
      return key == "version" || key == "summary";
    return true;
  }

  /// The format has no units, but a long name may end in one.
  void describeEvent(std::string_view text) {
    std::string name(trim(takeUntil(text, ':')));
    for (const char *unit : {"nanoseconds", "bytes", "billionths"})
      if (text.ends_with(fmt::format("({})", unit)))
        Units[name] = unit;
  }

  void setEvents(std::string_view text) {
    Events.clear();
    HasTotals = false;
    for (const std::string &name : splitWords(text)) {
      MetricId metric =
          Output.metric({name, Units.contains(name) ? Units[name] : "count"});
      HasInstructions |= name == "Ir";
      if (isExactEvent(name))
        Output.describe(metric, {.accuracy = MetricDescription::Accuracy::Exact,
                                 .checked = name == "Ir"});
      if (std::ranges::count(Events, metric, &Event::metric) > 0)
        throw Error(fmt::format("the event {} is listed twice", excerpt(name)));
      if (Output.metadata().preferredMetric.empty())
        Output.metadata().preferredMetric = name;
      if (name == metrics::Calls.name)
        CallsEvent = metric;
      Events.push_back({metric});
    }
  }

  void setPositions(std::string_view text) {
    Positions.clear();
    for (std::string &kind : splitWords(text))
      Positions.push_back({std::move(kind)});
  }

  void checkTotals(std::string_view text) {
    HasTotals = true;
    for (Event &event : Events) {
      std::string_view word = takeWord(text);
      Value sum = std::exchange(event.sum, 0);
      if (!word.empty() && parseCost(word) != sum)
        warn(Output, Input,
             fmt::format("the costs add up to {}, but line {} says {}", sum,
                         Input.lineNumber(), word));
    }
  }

  bool addSpecification(std::string_view key, std::string_view value) {
    if (key == "fn") {
      Here.file = FunctionFile;
      Here.symbol = Functions.resolve(value);
      Current = {};
    } else if (key == "fl") {
      Here.file = FunctionFile = Files.resolvePath(value);
    } else if (key == "fi" || key == "fe") {
      Here.file = Files.resolvePath(value);
    } else if (key == "ob") {
      Here.module = Objects.resolvePath(value);
      HasObjects = true;
    } else if (key == "cfn") {
      Callee = Functions.resolve(value);
    } else if (key == "cfi" || key == "cfl") {
      CalleeFile = Files.resolvePath(value);
    } else if (key == "cob") {
      CalleeObject = Objects.resolvePath(value);
    } else if (key == "calls") {
      PendingCalls = parseCost(takeWord(value));
    } else if (key == "jfn" || key == "frfn") {
      Functions.resolve(value);
    } else if (key == "jfi") {
      Files.resolvePath(value);
    } else if (key == "jump" || key == "jcnd") {
      HasJumps = true;
    } else {
      return key == "rec";
    }
    return true;
  }

  /// Callgrind gives each function its own file, so two of one name can be told
  /// apart. Writers that name no objects give the file of each line instead.
  ContextId contextOf(const std::string &name, const std::string &file,
                      const std::string &object) {
    return restoreChild(Output, Root,
                        Output.frame({.name = name,
                                      .file = file,
                                      .module = object,
                                      .local = HasObjects}));
  }

  bool takePositions(std::string_view &line) {
    for (Position &position : Positions) {
      std::string_view word = takeWord(line);
      bool isRelative = word.starts_with('+') || word.starts_with('-');
      std::optional<std::uint64_t> number =
          word == "*" ? position.value : parseNumber(word.substr(isRelative));
      if (!number)
        return false;
      position.value = !isRelative      ? *number
                       : word[0] == '+' ? position.value + *number
                                        : position.value - *number;
      if (position.kind == "line")
        Here.line = toLine(static_cast<Value>(position.value));
      else if (position.kind == "instr")
        Here.address = position.value;
    }
    return true;
  }

  bool addCosts(std::string_view line) {
    if (Events.empty() || !takePositions(line))
      return false;
    if (Here.symbol.empty())
      throw Error("there is a cost before any \"fn=\" line");
    if (!Current)
      Current = contextOf(Here.symbol, FunctionFile, Here.module);
    ContextId callee = PendingCalls ? addCall() : ContextId();

    for (Event &event : Events) {
      std::string_view word = takeWord(line);
      if (word.empty())
        break;
      Value cost = parseCost(word);
      if (!callee) {
        Output.add(Current, event.metric, cost);
        addChecked(event.sum, cost, "the costs");
        if (Here.line != 0 || Here.address != 0)
          Output.locate(Current, Here, event.metric, cost);
      } else if (event.metric != CallsEvent) {
        Output.addCrossCall(Current, callee, event.metric, cost);
      }
    }
    if (!line.empty())
      throw Error("there are more costs than events");
    return true;
  }

  ContextId addCall() {
    if (Callee.empty())
      throw Error("there is a call before any \"cfn=\" line");
    ContextId callee = contextOf(Callee, CalleeFile.value_or(Here.file),
                                 CalleeObject.value_or(Here.module));
    if (CountsCalls) {
      MetricId calls = CountedCalls = Output.metric(metrics::Calls);
      Output.addCrossCall(Current, callee, calls, *PendingCalls);
      if (!CallsEvent)
        Output.add(callee, calls, *PendingCalls);
    }
    PendingCalls.reset();
    CalleeFile.reset();
    CalleeObject.reset();
    return callee;
  }

  Source &Input;
  Builder Output;
  NameTable Functions, Files, Objects;

  std::vector<Event> Events;
  std::vector<Position> Positions{{"line"}};
  std::map<std::string, std::string> Units;
  /// Bough lists calls as an event too, since `calls=` has none for `main`.
  MetricId CallsEvent;
  MetricId CountedCalls;
  std::string Part, ThreadNumber;
  bool CountsCalls = true, HasObjects = false, HasInstructions = false;
  bool WritesTotals = false, HasTotals = false, HasJumps = false;

  Location Here;
  std::string FunctionFile;
  ContextId Current;

  std::string Callee;
  std::optional<std::string> CalleeFile, CalleeObject;
  std::optional<Value> PendingCalls;
};

} // namespace

bool isCallgrind(std::string_view head) {
  if (head.starts_with("# callgrind format"))
    return true;
  constexpr std::size_t titleLines = 20;
  for (std::size_t others = 0; !head.empty() && others < titleLines;) {
    std::string_view line = trim(takeLine(head));
    // Folded stacks can have such a line too, but then it ends in a count.
    if (line.starts_with("events:") &&
        !parseInteger(line.substr(line.find_last_of(" \t") + 1)))
      return true;
    others += !line.empty() && !line.starts_with('#') &&
              !line.starts_with("desc:") && !line.starts_with("event:");
  }
  return false;
}

Profile readCallgrind(Source &source) { return CallgrindReader(source).read(); }

} // namespace bough
