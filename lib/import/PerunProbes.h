#ifndef BOUGH_IMPORT_PERUNPROBES_H
#define BOUGH_IMPORT_PERUNPROBES_H

#include "bough/Stream.h"
#include "import/Importing.h"

namespace bough {

/// Turns the entries and exits in one of Perun's raw traces into `wall` and
/// `calls`. A function that the trace only numbers gets its name from the file
/// NAME-metadata.json beside it.
class PerunProbes {
public:
  struct Record {
    bool isExit = false;
    Value pid = 0, tid = 0, nanos = 0;
    std::string_view thread;
    /// A name or a number. An exit with neither leaves the innermost function.
    std::string_view function;
  };

  explicit PerunProbes(Source &source);

  /// An exit unwinds to its entry. False if there is none, or if the record is
  /// older than the one before it; it is then left out.
  bool add(const Record &record);

  Builder &builder() { return Output; }
  Profile finish() &&;

private:
  struct Track {
    Stream stream;
    std::vector<FrameId> open;
    Value now = 0;
  };

  void readNames();
  FrameId frameOf(std::string_view function);
  Track &trackOf(const Record &record);

  Source &Input;
  Builder Output;
  std::string NamesPath;
  std::map<std::string, FrameId, std::less<>> Numbered;
  std::map<std::pair<Value, Value>, Track> Tracks;
  std::size_t Unended = 0;
};

/// Whether `isRecord` holds for most of the lines in `head`.
bool isMostly(std::string_view head, bool (*isRecord)(std::string_view));

} // namespace bough

#endif
