#include "import/Json.h"

#include "import/JsonText.h"
#include "support/Text.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <fmt/format.h>
#include <istream>
#include <nlohmann/json.hpp>

namespace bough {
namespace {

std::optional<Real> parseReal(std::string_view text) {
  Real number = 0;
  const char *last = text.data() + text.size();
  auto [end, error] = std::from_chars(text.begin(), last, number);
  if (end != last || error != std::errc() || !std::isfinite(number))
    return std::nullopt;
  return number;
}

/// Whether `head` opens an object as Python or JavaScript would print it, with
/// a key in single quotes or in none.
bool beginsLikeLiteral(std::string_view head) {
  std::size_t open = head.find_first_not_of(" \t\r\n");
  if (open == head.npos || head[open] != '{')
    return false;
  head.remove_prefix(open + 1);
  auto end = std::ranges::find_if(head, [](unsigned char it) {
    return !std::isalnum(it) && !std::isspace(it) && it != '_';
  });
  return end != head.end() && (*end == '\'' || *end == ':');
}

} // namespace

bool beginsLikeJson(std::string_view head) {
  auto skipSpace = [&] {
    head.remove_prefix(
        std::min(head.size(), head.find_first_not_of(" \t\r\n")));
  };
  skipSpace();
  if (!head.starts_with('{') && !head.starts_with('['))
    return false;
  head.remove_prefix(1);
  skipSpace();
  return head.starts_with('"') || head.starts_with('{');
}

Json Json::operator[](std::string_view key) const {
  static const Node missing;
  if (kind() == Kind::Object)
    for (Json member : *this)
      if (member.key() == key)
        return member;
  return Json(&missing);
}

Json Json::required(std::string_view key) const {
  if (Json member = (*this)[key])
    return member;
  throw Error(fmt::format("\"{}\" is missing", key));
}

Real Json::number() const {
  if (kind() == Kind::Number)
    return Self->number;
  if (std::optional<Real> spelt = parseReal(text()))
    return *spelt;
  throw Error(fmt::format(
      "expected a number{}{}", key().empty() ? "" : " for " + excerpt(key()),
      kind() == Kind::String ? ", found " + excerpt(text()) : ""));
}

std::string Json::id() const {
  // A pthread_t may be too large for a Value.
  return kind() == Kind::Number
             ? std::to_string(toValue(std::fmod(number(), 0x1p63L)))
             : text();
}

/// Follows the rules through the events of nlohmann's SAX interface.
class JsonReader::Parser {
public:
  using Kind = Json::Kind;

  Parser(JsonReader &reader, Source &source)
      : Rules(reader.Rules), Levels(reader.Levels), Buffer(source) {}

  /// False after a syntax error.
  bool parse() {
    std::istream stream(&Buffer);
    return nlohmann::json::sax_parse(stream, this);
  }

  bool ranOut() const { return Buffer.ended(); }
  bool isBetweenElements() const {
    return Open.empty() && !Levels.empty() && Levels.back().isArray;
  }
  bool metBracket() const { return Fault.starts_with("unexpected ']'"); }

  std::string syntaxError() const {
    return ranOut() ? "the JSON is cut short"
                    : fmt::format("bad JSON at {}: {}", Place, Fault);
  }

  bool null() { return scalar(Kind::Null, 0); }
  bool boolean(bool value) { return scalar(Kind::Bool, value); }
  bool number_integer(std::int64_t n) { return scalar(Kind::Number, n); }
  bool number_unsigned(std::uint64_t n) { return scalar(Kind::Number, n); }
  bool number_float(double rough, const std::string &text) {
    return scalar(Kind::Number, parseReal(text).value_or(rough));
  }
  bool string(const std::string &text) { return scalar(Kind::String, 0, text); }
  bool binary(const nlohmann::json::binary_t &) { return false; }
  bool start_array(std::size_t) { return open(Kind::Array); }
  bool start_object(std::size_t) { return open(Kind::Object); }
  bool end_array() { return close(); }
  bool end_object() { return close(); }

  bool key(const std::string &name) {
    (Taker ? Key : Levels.back().key) = name;
    return true;
  }

  /// Keeps the place and the cause from "... at PLACE: ... - CAUSE; ...".
  bool parse_error(std::size_t offset, const std::string &,
                   const std::exception &error) {
    std::string_view message = error.what();
    auto between = [&](std::string_view before, char after) {
      std::size_t start = message.find(before);
      std::string_view rest = start == std::string_view::npos
                                  ? ""
                                  : message.substr(start + before.size());
      return std::string(takeUntil(rest, after));
    };
    Place = between(" at ", ':');
    Fault = between(" - ", ';');
    if (Place.empty()) {
      Place = fmt::format("byte {}", offset);
      Fault = "a number is too large";
    }
    return false;
  }

private:
  /// Notes that a value begins. Returns the rules whose paths lead to or
  /// through it, and sets Taker if one of them wants it whole.
  std::uint64_t match() {
    if (Levels.empty())
      return (std::uint64_t{1} << Rules.size()) - 1;
    Level &level = Levels.back();
    ++level.count;
    std::uint64_t matching = 0;
    for (std::uint64_t left = level.rules; left; left &= left - 1) {
      int index = std::countr_zero(left);
      Rule &rule = Rules[index];
      if (rule.path.size() < Levels.size())
        continue;
      const std::string &step = rule.path[Levels.size() - 1];
      if (step != level.key && step != "*")
        continue;
      matching |= std::uint64_t{1} << index;
      if (rule.path.size() == Levels.size()) {
        rule.seen = true;
        if (rule.each) {
          Taker = &rule;
          Key = level.key;
        }
      }
    }
    return matching;
  }

  /// Nodes are used again, so that their strings need no new memory.
  void append(Kind kind, Real number, std::string_view text) {
    if (Used == Nodes.size())
      Nodes.emplace_back();
    Json::Node &node = Nodes[Used++];
    node.kind = kind;
    node.extent = 1;
    node.number = number;
    node.text = text;
    node.key.swap(Key);
    Key.clear();
  }

  bool scalar(Kind kind, Real number, std::string_view text = "") {
    if (!Taker)
      match();
    if (Taker) {
      append(kind, number, text);
      deliverIfWhole();
    }
    return true;
  }

  bool open(Kind kind) {
    // Each level of a tree takes two levels of JSON: an object, and its array
    // of children.
    if (Levels.size() + Open.size() > 2 * limits::Depth)
      throw Error("the JSON is nested too deeply");
    std::uint64_t matching = Taker ? 0 : match();
    if (Taker) {
      Open.push_back(Used);
      append(kind, 0, "");
    } else {
      Levels.push_back({kind == Kind::Array, matching});
    }
    return true;
  }

  bool close() {
    if (Taker) {
      Nodes[Open.back()].extent = Used - Open.back();
      Open.pop_back();
      deliverIfWhole();
      return true;
    }
    std::uint64_t matching = Levels.back().rules;
    Levels.pop_back();
    for (; matching; matching &= matching - 1)
      if (const Rule &rule = Rules[std::countr_zero(matching)];
          rule.after && rule.path.size() == Levels.size())
        withPlace(rule.after);
    return true;
  }

  void deliverIfWhole() {
    if (!Open.empty())
      return;
    withPlace([&] { Taker->each(Json(Nodes.data())); });
    Taker = nullptr;
    Used = 0;
  }

  template <typename Action>
  void withPlace(const Action &action) const {
    try {
      action();
    } catch (const Error &error) {
      std::string path;
      for (const Level &level : Levels)
        path += level.isArray ? fmt::format("[{}]", level.count - 1)
                              : (path.empty() ? "" : ".") + level.key;
      throw Error(fmt::format("{}: {}", printable(path), error.what()));
    }
  }

  std::vector<Rule> &Rules;
  std::vector<Level> &Levels;
  JsonText Buffer;

  const Rule *Taker = nullptr; ///< The rule whose value is being collected.
  std::vector<Json::Node> Nodes;
  std::size_t Used = 0;
  std::vector<std::size_t> Open;
  std::string Key;

  std::string Place, Fault;
};

JsonReader::Rule &JsonReader::addRule(std::string_view path) {
  assert(Rules.size() < 63 && "a Level has one bit for each rule");
  Rule &rule = Rules.emplace_back();
  while (!path.empty())
    rule.path.emplace_back(takeUntil(path, '/'));
  return rule;
}

void JsonReader::each(std::string_view path, std::function<void(Json)> handle) {
  addRule(path).each = std::move(handle);
}

void JsonReader::after(std::string_view path, std::function<void()> handle) {
  addRule(path).after = std::move(handle);
}

void JsonReader::read(Source &source) {
  if (Parser parser(*this, source); !parser.parse())
    throw Error(parser.syntaxError());
}

bool JsonReader::readLog(Source &source) {
  Parser parser(*this, source);
  if (parser.parse())
    return true;
  if (parser.isBetweenElements() && parser.metBracket())
    return true;
  if (!parser.ranOut())
    throw Error(parser.syntaxError());
  return parser.isBetweenElements() && Levels.size() == 1;
}

bool JsonReader::has(std::string_view head,
                     std::initializer_list<std::string_view> paths) {
  JsonReader reader;
  for (std::string_view path : paths)
    reader.addRule(path);
  if (!beginsLikeJson(head))
    return false;
  Source source = Source::fromBytes("", head);
  Parser(reader, source).parse();
  return std::ranges::any_of(reader.Rules, &Rule::seen);
}

std::string JsonReader::syntaxErrorIn(std::string_view head, bool isWhole) {
  JsonReader reader;
  Source source = Source::fromBytes("", head);
  Parser parser(reader, source);
  if (!(beginsLikeJson(head) || beginsLikeLiteral(head)) || parser.parse() ||
      (parser.ranOut() && !isWhole))
    return "";
  return parser.syntaxError();
}

} // namespace bough
