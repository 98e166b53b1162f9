#include "formats/Sections.h"

#include "model/Checked.h"
#include "support/Numbers.h"

#include <bit>
#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/array_wrapper.hpp>
#include <fmt/format.h>
#include <sstream>
#include <zstd.h>

namespace bough {
namespace {

static_assert(std::endian::native == std::endian::little,
              "a binary archive holds integers as the host does");

constexpr std::uint32_t FormatVersion = 1;
constexpr int UsualCompression = 3;
/// No zstd block of four bytes or more expands beyond 128 KiB.
constexpr std::size_t MaxCompressionRatio = 1 << 15;

/// Without its header, and with only fixed-width integers and arrays in it, an
/// archive is the same under every release of Boost.
constexpr unsigned ArchiveFlags =
    boost::archive::no_header | boost::archive::no_codecvt;

class Output {
public:
  template <typename Integer>
  void integer(Integer value) {
    Archive << value;
  }
  void bytes(std::string_view bytes) {
    Archive << boost::serialization::make_array(bytes.data(), bytes.size());
  }
  void sized(std::string_view content) {
    integer<std::uint64_t>(content.size());
    bytes(content);
  }
  std::string_view view() const { return Buffer.view(); }

private:
  std::stringbuf Buffer;
  boost::archive::binary_oarchive Archive{Buffer, ArchiveFlags};
};

/// Checks every read against the bytes left, which an archive does not do
/// before it allocates.
class Input : std::streambuf {
public:
  explicit Input(std::string_view bytes) {
    char *begin = const_cast<char *>(bytes.data());
    setg(begin, begin, begin + bytes.size());
  }

  std::size_t left() const { return egptr() - gptr(); }

  template <typename Integer>
  Integer integer() {
    need(sizeof(Integer));
    Integer value = 0;
    Archive >> value;
    return value;
  }
  std::string_view bytes(std::uint64_t count) {
    need(count);
    setg(eback(), gptr() + count, egptr());
    return {gptr() - count, count};
  }
  std::string_view sized() { return bytes(integer<std::uint64_t>()); }

private:
  void need(std::uint64_t count) const {
    if (count > left())
      throwCorrupt("a section runs past its end");
  }

  boost::archive::binary_iarchive Archive{static_cast<std::streambuf &>(*this),
                                          ArchiveFlags};
};

/// Keeps small negative numbers small.
std::uint64_t zigzag(std::int64_t value) {
  return (static_cast<std::uint64_t>(value) << 1) ^ (value >> 63);
}

std::int64_t unzigzag(std::uint64_t bits) { return (bits >> 1) ^ -(bits & 1); }

// Integers are stored as byte planes: all first bytes, then all second bytes,
// for as many planes as the widest needs. Like bytes compress better together.

void writeIntegers(Output &out, std::span<const std::int64_t> column) {
  std::uint64_t usedBits = 1;
  for (std::int64_t value : column)
    usedBits |= zigzag(value);
  std::uint8_t planes = (std::bit_width(usedBits) + 7) / 8;
  out.integer<std::uint64_t>(column.size());
  out.integer(planes);
  std::string plane(column.size(), 0);
  for (int shift = 0; shift < 8 * planes; shift += 8) {
    for (std::size_t row = 0; row < column.size(); ++row)
      plane[row] = static_cast<char>(zigzag(column[row]) >> shift);
    out.bytes(plane);
  }
}

void readIntegers(Input &in, std::vector<std::int64_t> &column) {
  auto count = in.integer<std::uint64_t>();
  auto planes = in.integer<std::uint8_t>();
  if (planes < 1 || planes > 8 || count > in.left() / planes)
    throwCorrupt("a column has an impossible size");
  column.assign(count, 0);
  for (int shift = 0; shift < 8 * planes; shift += 8) {
    std::string_view plane = in.bytes(count);
    for (std::size_t row = 0; row < count; ++row)
      column[row] |= std::uint64_t{static_cast<std::uint8_t>(plane[row])}
                     << shift;
  }
  for (std::int64_t &value : column)
    value = unzigzag(value);
}

std::size_t checkZstd(std::size_t result) {
  if (ZSTD_isError(result))
    throw Error(fmt::format("cannot compress: {}", ZSTD_getErrorName(result)));
  return result;
}

void checkPayloadSize(std::uint64_t bytes) {
  if (bytes > limits::DecompressedBytes)
    throw Error(fmt::format("the profile is larger than the limit of {} GiB "
                            "before compression",
                            limits::DecompressedBytes >> 30));
}

} // namespace

std::string seal(std::string_view payload, int compression) {
  checkPayloadSize(payload.size());
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(
      ZSTD_createCCtx(), ZSTD_freeCCtx);
  checkZstd(ZSTD_CCtx_setParameter(
      context.get(), ZSTD_c_compressionLevel,
      compression == 0 ? UsualCompression : checkCompression(compression)));
  checkZstd(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1));
  std::string frame(ZSTD_compressBound(payload.size()), 0);
  frame.resize(
      checkZstd(ZSTD_compress2(context.get(), frame.data(), frame.size(),
                               payload.data(), payload.size())));
  Output out;
  out.bytes(StoredMagic);
  out.integer(FormatVersion);
  out.integer<std::uint64_t>(payload.size());
  out.sized(frame);
  return std::string(out.view());
}

std::string unseal(std::string_view file) {
  constexpr std::size_t envelopeBytes = 28;
  if (file.size() < envelopeBytes)
    throw Error("the profile is truncated: its header is incomplete");
  Input in(file.substr(StoredMagic.size()));
  auto version = in.integer<std::uint32_t>();
  if (version > FormatVersion)
    throw Error(fmt::format("the profile has format version {}, and this Bough "
                            "reads up to {}; use a newer Bough",
                            version, FormatVersion));
  auto payloadBytes = in.integer<std::uint64_t>();
  auto frameBytes = in.integer<std::uint64_t>();
  if (frameBytes > in.left())
    throw Error(fmt::format("the profile is truncated: {} of {} bytes are left",
                            in.left(), frameBytes));
  checkPayloadSize(payloadBytes);
  if (version == 0 || frameBytes < in.left() ||
      payloadBytes > frameBytes * MaxCompressionRatio)
    throwCorrupt("its header does not fit its content");

  std::string_view frame = in.bytes(frameBytes);
  if (ZSTD_getFrameContentSize(frame.data(), frame.size()) != payloadBytes)
    throwCorrupt("its header does not fit its content");
  std::string payload(payloadBytes, 0);
  std::size_t result = ZSTD_decompress(payload.data(), payload.size(),
                                       frame.data(), frame.size());
  if (ZSTD_isError(result))
    throwCorrupt(ZSTD_getErrorName(result));
  return payload;
}

void SectionWriter::putSection(std::string_view name,
                               std::string_view content) {
  Output out;
  out.sized(name);
  out.integer<std::uint64_t>(content.size());
  Payload.append(out.view()).append(content);
}

void SectionWriter::put(std::string_view name,
                        std::span<const std::int64_t> column) {
  Output out;
  writeIntegers(out, column);
  putSection(name, out.view());
}

void SectionWriter::put(std::string_view name,
                        std::span<const std::string> column) {
  std::vector<std::int64_t> lengths;
  lengths.reserve(column.size());
  for (const std::string &text : column)
    lengths.push_back(text.size());
  Output out;
  writeIntegers(out, lengths);
  for (const std::string &text : column)
    out.bytes(text);
  putSection(name, out.view());
}

SectionReader::SectionReader(std::string_view payload) {
  for (Input in(payload); in.left() > 0;) {
    std::string_view name = in.sized();
    if (!Sections.emplace(name, in.sized()).second)
      throwCorrupt("a section occurs twice");
  }
}

std::string_view SectionReader::takeSection(const std::string &name) {
  auto section = Sections.extract(name);
  if (!section)
    throwCorrupt(fmt::format("it has no section {}", name));
  return section.mapped();
}

void SectionReader::take(const std::string &name,
                         std::vector<std::int64_t> &column) {
  Input in(takeSection(name));
  readIntegers(in, column);
}

void SectionReader::take(const std::string &name,
                         std::vector<std::string> &column) {
  Input in(takeSection(name));
  std::vector<std::int64_t> lengths;
  readIntegers(in, lengths);
  column.clear();
  column.reserve(lengths.size());
  for (std::int64_t length : lengths)
    column.emplace_back(in.bytes(length));
}

std::vector<std::string> SectionReader::remaining() const {
  std::vector<std::string> names;
  names.reserve(Sections.size());
  for (const auto &[name, content] : Sections)
    names.push_back(name);
  return names;
}

} // namespace bough
