#ifndef BOUGH_FORMATS_DECODE_H
#define BOUGH_FORMATS_DECODE_H

#include "bough/Source.h"

namespace bough {

// Each of these turns a stream of encoded bytes into one of decoded bytes.
Source::Pull decodeGzip(Source::Pull input);
Source::Pull decodeZstd(Source::Pull input);
Source::Pull decodeUtf16Le(Source::Pull input);
Source::Pull decodeUtf16Be(Source::Pull input);

} // namespace bough

#endif
