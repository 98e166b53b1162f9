#include "Parts.h"

#include "bough/Error.h"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <sstream>
#include <vector>
#include <zlib.h>

namespace bough::report {

/// Higher levels take several times as long over columns of digits.
constexpr int Level = 4;

void Parts::add(std::string_view name,
                const std::function<void(JsonWriter &)> &fields) {
  std::ostringstream stream;
  JsonWriter json(stream);
  json.object([&] { fields(json); });
  std::string_view text = stream.view();

  uLongf size = compressBound(text.size());
  std::vector<Bytef> packed(size);
  if (compress2(packed.data(), &size,
                reinterpret_cast<const Bytef *>(text.data()), text.size(),
                Level) != Z_OK)
    throw Error("there is not enough memory to compress the report");

  using namespace boost::archive::iterators;
  using Base64 = base64_from_binary<transform_width<const Bytef *, 6, 8>>;
  Html.append(R"(<script type="application/zlib" id=")").append(name);
  Html.append("\">");
  std::copy(Base64(packed.data()), Base64(packed.data() + size),
            std::back_inserter(Html));
  Html.append("</script>\n");
}

} // namespace bough::report
