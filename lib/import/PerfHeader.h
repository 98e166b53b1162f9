// The line with which `perf script` begins a sample. Any field may be missing:
//
//   comm [pid/]tid [cpu] mode date time: period event: payload frame details
//
// With call chains the frames have lines of their own, and the details, such as
// registers and instructions, follow the last. Without a time or an event, only
// the widths that perf pads them to tell one number from another.

#ifndef BOUGH_IMPORT_PERFHEADER_H
#define BOUGH_IMPORT_PERFHEADER_H

#include "bough/Profile.h"

#include <optional>

namespace bough {

struct PerfHeader {
  std::string_view comm, time, event, rest;
  Value pid = 0, tid = 0;
  std::optional<Value> period;
  /// Whether the line has more than a thread's name and a frame. Any line could
  /// be read as those two.
  bool hasFields = false;

  /// Whether the line can be nothing but a header.
  bool isCertain() const { return !time.empty() || !event.empty(); }
};

/// Never fails, since any line can be read as a header that holds only a
/// thread's name.
PerfHeader parsePerfHeader(std::string_view line);

/// Returns the frame in the `rest` of a header: its address, symbol and module,
/// with the blanks before them. Returns nothing if there is no address in
/// perf's columns.
std::string_view findPerfFrame(std::string_view rest);

/// Parses headers, and saves the work for one that differs from the last only
/// in its time.
class PerfHeaderParser {
public:
  const PerfHeader &operator()(std::string_view line) {
    if (!repeats(line)) {
      Text = line;
      Last = parsePerfHeader(Text);
    }
    return Last;
  }

private:
  bool repeats(std::string_view line) const;

  std::string Text;
  PerfHeader Last;
};

} // namespace bough

#endif
