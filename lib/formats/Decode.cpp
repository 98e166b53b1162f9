#include "formats/Decode.h"

#include "bough/Error.h"

#include <cerrno>
#include <cstring>
#include <fmt/format.h>
#include <iconv.h>
#include <memory>
#include <span>
#include <zlib.h>
#include <zstd.h>

namespace bough {
namespace {

using Bytes = std::span<char>;

// A codec's step() takes from the front of `in`, fills the front of `out`,
// shortens both, and says whether the stream could end here.

struct Gzip {
  static constexpr const char *Name = "gzip";
  z_stream stream{};

  Gzip() {
    if (inflateInit2(&stream, MAX_WBITS + 32) != Z_OK) // gzip or zlib
      throw std::bad_alloc();
  }
  ~Gzip() { inflateEnd(&stream); }

  bool step(Bytes &in, Bytes &out) {
    stream.next_in = reinterpret_cast<Bytef *>(in.data());
    stream.avail_in = in.size();
    stream.next_out = reinterpret_cast<Bytef *>(out.data());
    stream.avail_out = out.size();
    int status = inflate(&stream, Z_NO_FLUSH);
    in = in.last(stream.avail_in);
    out = out.last(stream.avail_out);
    if (status == Z_STREAM_END)
      inflateReset(&stream); // Another member may follow.
    else if (status != Z_OK && status != Z_BUF_ERROR)
      throw Error(fmt::format("the gzip data is corrupt: {}",
                              stream.msg ? stream.msg : "unknown fault"));
    return status == Z_STREAM_END;
  }
};

struct Zstd {
  static constexpr const char *Name = "zstd";
  ZSTD_DStream *stream = ZSTD_createDStream();

  ~Zstd() { ZSTD_freeDStream(stream); }

  bool step(Bytes &in, Bytes &out) {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    std::size_t status = ZSTD_decompressStream(stream, &to, &from);
    if (ZSTD_isError(status))
      throw Error(fmt::format("the zstd data is corrupt: {}",
                              ZSTD_getErrorName(status)));
    in = in.subspan(from.pos);
    out = out.subspan(to.pos);
    return status == 0;
  }
};

struct Utf16 {
  static constexpr const char *Name = "UTF-16";
  iconv_t converter;

  explicit Utf16(const char *encoding)
      : converter(iconv_open("UTF-8", encoding)) {
    if (converter == reinterpret_cast<iconv_t>(-1))
      throw Error("this system cannot convert UTF-16; save the file as UTF-8");
  }
  ~Utf16() { iconv_close(converter); }

  bool step(Bytes &in, Bytes &out) {
    char *from = in.data(), *to = out.data();
    std::size_t inLeft = in.size(), outLeft = out.size();
    if (iconv(converter, &from, &inLeft, &to, &outLeft) == SIZE_MAX &&
        errno == EILSEQ)
      throw Error("the UTF-16 data is corrupt");
    in = in.last(inLeft);
    out = out.last(outLeft);
    return in.empty();
  }
};

template <typename Codec>
class Decoder {
public:
  template <typename... Arguments>
  explicit Decoder(Source::Pull input, Arguments... arguments)
      : Input(std::move(input)), State(arguments...) {}

  std::size_t pull(char *data, std::size_t size) {
    Bytes out(data, std::min<std::size_t>(size, 1 << 30));
    for (std::size_t room = out.size();;) {
      std::size_t offered = Unread.size();
      bool couldEnd = State.step(Unread, out);
      if (out.size() < room || Unread.size() < offered)
        Complete = couldEnd;
      else if (!refill())
        break;
      if (out.size() < room)
        return room - out.size();
    }
    if (!Complete || !Unread.empty())
      throw Error(fmt::format("the {} data is truncated", Codec::Name));
    return 0;
  }

private:
  bool refill() {
    std::size_t kept = Unread.size();
    std::memmove(Buffer, Unread.data(), kept);
    std::size_t added = Input(Buffer + kept, sizeof Buffer - kept);
    Unread = {Buffer, kept + added};
    return added > 0;
  }

  Source::Pull Input;
  Codec State;
  char Buffer[1 << 16];
  Bytes Unread{Buffer, 0};
  bool Complete = false;
};

template <typename Codec, typename... Arguments>
Source::Pull decodeWith(Source::Pull input, Arguments... arguments) {
  auto decoder =
      std::make_shared<Decoder<Codec>>(std::move(input), arguments...);
  return [decoder](char *data, std::size_t size) {
    return decoder->pull(data, size);
  };
}

} // namespace

Source::Pull decodeGzip(Source::Pull input) {
  return decodeWith<Gzip>(std::move(input));
}

Source::Pull decodeZstd(Source::Pull input) {
  return decodeWith<Zstd>(std::move(input));
}

Source::Pull decodeUtf16Le(Source::Pull input) {
  return decodeWith<Utf16>(std::move(input), "UTF-16LE");
}

Source::Pull decodeUtf16Be(Source::Pull input) {
  return decodeWith<Utf16>(std::move(input), "UTF-16BE");
}

} // namespace bough
