// Turns side data into the bytes of an attachment, and back. The bytes are the
// fields as text, with a NUL between them. A field is a string, a number in
// decimal, a structure with fields of its own or, in the last place, a vector.
//
// A field that is missing reads as empty or zero, and surplus ones are ignored,
// so a kind may gain fields at its end.

#ifndef BOUGH_SIDEDATA_CODEC_H
#define BOUGH_SIDEDATA_CODEC_H

#include "model/Checked.h"
#include "sidedata/Kind.h"
#include "support/Text.h"

#include <charconv>
#include <tuple>

namespace bough::side {

namespace codec {

template <typename Field>
void put(std::string &bytes, Field &field) {
  if constexpr (std::is_same_v<Field, std::string>)
    (bytes += field) += '\0';
  else if constexpr (std::is_integral_v<Field>)
    (bytes += std::to_string(field)) += '\0';
  else if constexpr (requires { field.fields(); })
    std::apply([&](auto &...part) { (put(bytes, part), ...); }, field.fields());
  else
    for (auto &element : field)
      put(bytes, element);
}

template <typename Field>
void take(std::string_view &bytes, Field &field) {
  if constexpr (std::is_same_v<Field, std::string>) {
    field = takeUntil(bytes, '\0');
  } else if constexpr (std::is_same_v<Field, bool>) {
    field = takeUntil(bytes, '\0') == "1";
  } else if constexpr (std::is_integral_v<Field>) {
    std::string_view text = takeUntil(bytes, '\0');
    auto [end, error] = std::from_chars(text.begin(), text.end(), field);
    if (!text.empty() && (error != std::errc() || end != text.end()))
      throwCorrupt("its side data holds a malformed number");
  } else if constexpr (requires { field.fields(); }) {
    std::apply([&](auto &...part) { (take(bytes, part), ...); },
               field.fields());
  } else {
    while (!bytes.empty())
      take(bytes, field.emplace_back());
  }
}

} // namespace codec

template <typename Data>
Attachment encode(Data data, Value weight = 1) {
  Attachment row{.name = std::string(Data::Rules.name), .weight = weight};
  codec::put(row.bytes, data);
  row.bytes.resize(std::max<std::size_t>(row.bytes.size(), 1) - 1);
  return row;
}

template <typename Data>
void attach(Builder &builder, ContextId context, Data data, Value weight = 1) {
  if (weight == 0)
    return;
  Attachment row = encode(std::move(data), weight);
  row.context = context;
  builder.attach(row);
}

/// One attachment, decoded.
template <typename Data>
struct Row {
  ContextId context;
  Data data;
  Value weight;
};

/// The attachments of one kind. Those without a positive weight are skipped:
/// release 0.1 left such rows in an interval.
template <typename Data>
std::vector<Row<Data>> read(Attached attachments) {
  std::vector<Row<Data>> rows;
  for (const Attachment &attachment : attachments)
    if (attachment.name == Data::Rules.name && attachment.weight > 0) {
      rows.push_back({attachment.context, {}, attachment.weight});
      std::string_view bytes = attachment.bytes;
      codec::take(bytes, rows.back().data);
    }
  return rows;
}

} // namespace bough::side

#endif
