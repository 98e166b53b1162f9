#ifndef BOUGH_IMPORT_JSON_H
#define BOUGH_IMPORT_JSON_H

#include "import/Importing.h"

namespace bough {

/// A view of a JSON value, which holds until the handler that got it returns.
/// A member that is missing looks like null, and so do all of its members.
class Json {
public:
  enum class Kind : std::uint8_t { Null, Bool, Number, String, Array, Object };

  /// Values lie in pre-order, so that no depth of nesting needs recursion.
  struct Node {
    Kind kind = Kind::Null;
    std::size_t extent = 1; ///< This node and those within it.
    Real number = 0;
    std::string key, text;
  };

  struct Iterator {
    Json operator*() const { return Json(node); }
    void operator++() { node += node->extent; }
    bool operator==(const Iterator &) const = default;

    const Node *node;
  };

  explicit Json(const Node *node) : Self(node) {}

  Kind kind() const { return Self->kind; }
  explicit operator bool() const { return kind() != Kind::Null; }

  Json operator[](std::string_view key) const;
  /// The elements of an array or the members of an object.
  Iterator begin() const { return {Self + 1}; }
  Iterator end() const { return {Self + Self->extent}; }

  /// Its name in the object that holds it.
  const std::string &key() const { return Self->key; }
  /// Empty unless this is a string.
  const std::string &text() const { return Self->text; }
  /// An id, which may be a number or a string, as a string.
  std::string id() const;
  bool isTrue() const { return kind() == Kind::Bool && Self->number != 0; }
  /// Throws unless this is a number, or a string that spells one.
  Real number() const;
  Value integer() const { return toValue(number()); }
  /// Zero for null.
  Value integerOrZero() const { return *this ? integer() : 0; }
  /// A member that must be there.
  Json required(std::string_view key) const;

private:
  const Node *Self;
};

/// Whether `head` opens an object or array, and a key or object within it.
bool beginsLikeJson(std::string_view head);

/// Reads JSON of any size, and holds only one chosen value at a time.
///
/// A path is the keys from the top down with `/` between them, and `*` for any
/// key or element: `profiles/*/name`.
class JsonReader {
public:
  /// Calls `handle` with each value at `path`. Handlers of paths inside such a
  /// value are not called.
  void each(std::string_view path, std::function<void(Json)> handle);
  /// Calls `handle` whenever an array or object at `path` has ended.
  void after(std::string_view path, std::function<void()> handle);

  /// Within a handler, the key at that place of the path.
  const std::string &key(std::size_t place) const { return Levels[place].key; }

  /// Throws for bad syntax, and adds the place to what a handler throws.
  void read(Source &source);
  /// Like read(), but for a log, which may end anywhere and whose array may
  /// have a comma after its last element. Returns false if the end cut a value
  /// in two.
  bool readLog(Source &source);

  /// Whether `head` is the start of JSON with something at one of `paths`.
  static bool has(std::string_view head,
                  std::initializer_list<std::string_view> paths);
  /// If `head` begins like JSON but is malformed, says what is wrong with it.
  /// Otherwise returns nothing.
  static std::string syntaxErrorIn(std::string_view head, bool isWhole);

private:
  class Parser;

  struct Rule {
    std::vector<std::string> path;
    std::function<void(Json)> each;
    std::function<void()> after;
    bool seen = false;
  };

  /// An array or object that is open.
  struct Level {
    bool isArray;
    /// Has a bit for each rule whose path matches so far.
    std::uint64_t rules;
    std::size_t count = 0;
    std::string key;
  };

  Rule &addRule(std::string_view path);

  std::vector<Rule> Rules;
  std::vector<Level> Levels;
};

} // namespace bough

#endif
