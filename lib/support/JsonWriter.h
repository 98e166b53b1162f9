#ifndef BOUGH_SUPPORT_JSONWRITER_H
#define BOUGH_SUPPORT_JSONWRITER_H

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <string_view>

namespace bough {

/// Writes JSON as a stream, so that a million rows need no document in memory.
///
/// \code
///   json.object([&] {
///     json.field("total", 9);
///     json.key("rows").array([&] { json.value("f"); });
///   });
/// \endcode
class JsonWriter {
public:
  explicit JsonWriter(std::ostream &out) : Out(out) {}

  template <typename Body>
  void object(Body body) {
    open('{');
    body();
    close('}');
  }

  template <typename Body>
  void array(Body body) {
    open('[');
    body();
    close(']');
  }

  JsonWriter &key(std::string_view name);

  /// Invalid UTF-8 becomes U+FFFD.
  void value(std::string_view text);
  /// An infinity or NaN becomes null.
  void value(double number);
  template <std::integral Integer>
  void value(Integer number) {
    if constexpr (std::same_as<Integer, bool>)
      token(number ? "true" : "false");
    else
      integer(number);
  }
  void null() { token("null"); }

  template <typename T>
  void field(std::string_view name, const T &content) {
    key(name).value(content);
  }

  /// A field that is an array of strings or numbers.
  template <typename Range>
  void list(std::string_view name, const Range &range) {
    key(name).array([&] {
      for (const auto &element : range)
        value(element);
    });
  }

  /// A field that is an array of objects, whose fields `describe` writes.
  template <typename Range, typename Describe>
  void objects(std::string_view name, const Range &range, Describe describe) {
    key(name).array([&] {
      for (const auto &element : range)
        object([&] { describe(element); });
    });
  }

private:
  void token(std::string_view text);
  void integer(std::int64_t number);
  void open(char bracket);
  void close(char bracket);

  std::ostream &Out;
  unsigned Depth = 0;
  bool NeedsComma = false;
};

} // namespace bough

#endif
