#include "support/JsonWriter.h"

#include <nlohmann/json.hpp>
#include <ostream>

namespace bough {

using Json = nlohmann::json;

JsonWriter &JsonWriter::key(std::string_view name) {
  value(name);
  Out << ": ";
  NeedsComma = false;
  return *this;
}

void JsonWriter::value(std::string_view text) {
  token(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

void JsonWriter::value(double number) { token(Json(number).dump()); }

void JsonWriter::integer(std::int64_t number) { token(std::to_string(number)); }

void JsonWriter::token(std::string_view text) {
  if (std::exchange(NeedsComma, true))
    Out << (text == "{" ? ",\n" : ", ");
  Out << text;
}

void JsonWriter::open(char bracket) {
  token({&bracket, 1});
  NeedsComma = false;
  ++Depth;
}

void JsonWriter::close(char bracket) {
  Out << bracket;
  NeedsComma = true;
  if (--Depth == 0)
    Out << '\n';
}

} // namespace bough
