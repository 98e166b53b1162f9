#ifndef BOUGH_IMPORT_PERUNPROBES_H
#define BOUGH_IMPORT_PERUNPROBES_H

#include "bough/Stream.h"
#include "import/PerunMetadata.h"
#include "import/SingleCalls.h"

namespace bough {

/// Turns the entries and exits in one of Perun's raw traces into `wall`,
/// `calls` and the durations of calls. Basic blocks say where in a function its
/// `wall` arose, and are counted as `blocks`.
class PerunProbes {
public:
  struct Record {
    bool isExit = false, isBlock = false;
    Value pid = 0, tid = 0, nanos = 0;
    std::string_view thread;
    /// The name or number of a function, or the number of a block. An exit with
    /// neither leaves the innermost function.
    std::string_view id;
    /// The values that a function was entered with, each after a semicolon.
    std::string_view arguments;
  };

  /// `metadata` is the file that explains the trace's numbers. If it is empty,
  /// that is NAME-metadata.json beside the trace, and may be missing.
  PerunProbes(Source &source, const std::string &metadata);

  /// Takes the next record. An exit also ends the calls above its entry that
  /// had no exit. Returns false, and leaves the record out, if it is an exit
  /// without an entry or is older than the record before it.
  bool add(const Record &record);

  Builder &builder() { return Output; }
  Profile finish() &&;

private:
  /// The last basic block that a thread has entered.
  struct Block {
    Value id = 0, start = 0;
    /// None once its time is counted, which may be before its exit is read.
    ContextId context;
  };

  struct Track {
    ThreadId thread;
    Stream stream;
    std::vector<SingleCalls::Call> open;
    std::optional<Block> block;
    Value now = 0;
  };

  struct BlockRuns {
    Value count = 0, nanos = 0;
  };

  Track &trackOf(const Record &record);
  FrameId frameOf(std::string_view function);
  std::vector<side::Argument> argumentsOf(const Record &record) const;
  const Location &locationOf(Value block);

  void enterFunction(Track &track, const Record &record);
  bool exitFunction(Track &track, const Record &record);
  /// Ends the calls from `depth` on, which have had no exit.
  void unwind(Track &track, std::size_t depth, Value time);

  void enterBlock(Track &track, Value id, Value time);
  bool exitBlock(Track &track, Value id, Value time);
  void countBlock(Track &track, Value time);
  void locateBlocks();

  Source &Input;
  Builder Output;
  std::string MetadataPath;
  PerunMetadata Known;
  std::map<Value, FrameId> Numbered;
  std::map<std::pair<Value, Value>, Track> Tracks;
  SingleCalls Calls;
  std::map<std::pair<ContextId, Value>, BlockRuns> Blocks;
  std::size_t UnendedCalls = 0, UnendedBlocks = 0;
};

/// Whether `isRecord` holds for most of the lines in `head`.
bool isMostly(std::string_view head, bool (*isRecord)(std::string_view));

} // namespace bough

#endif
