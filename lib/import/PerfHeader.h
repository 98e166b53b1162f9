// The line with which `perf script` begins a sample. Any field may be missing:
//
//   comm [pid/]tid [cpu] time: period event: payload

#ifndef BOUGH_IMPORT_PERFHEADER_H
#define BOUGH_IMPORT_PERFHEADER_H

#include "bough/Profile.h"

#include <optional>

namespace bough {

struct PerfHeader {
  std::string_view comm, time, event, rest;
  Value pid = 0, tid = 0;
  std::optional<Value> period;

  bool hasTime() const { return !time.empty(); }
};

std::optional<PerfHeader> parsePerfHeader(std::string_view line);

/// Spares parsing a header that differs from the last only in its time.
class PerfHeaderParser {
public:
  const std::optional<PerfHeader> &operator()(std::string_view line) {
    if (!repeats(line)) {
      Text = line;
      Last = parsePerfHeader(Text);
    }
    return Last;
  }

private:
  bool repeats(std::string_view line) const;

  std::string Text;
  std::optional<PerfHeader> Last;
};

} // namespace bough

#endif
