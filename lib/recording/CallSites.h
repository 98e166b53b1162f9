// Works out what each calling line accounts for, as side data on its callees.
//
// The runtime gives a context a block for each path of lines that leads to it,
// and the pass gives an inlined function a node for each line. So blocks and
// nodes form a finer tree than contexts do, and a line's inclusive cost is the
// sum over a subtree of that.

#ifndef BOUGH_RECORDING_CALLSITES_H
#define BOUGH_RECORDING_CALLSITES_H

#include "recording/Libraries.h"

namespace bough::recording {

class CallSites {
public:
  /// The metrics that are known by calling line.
  enum SiteMetric {
    Calls,
    Iterations,
    LibraryCalls,
    Cpu,
    Samples,
    Cost,
    Allocations,
    Allocated,
    SiteMetricCount
  };

  CallSites(const Image &image, SourceTree &tree, Libraries &libraries);

  /// Notes work that a node of a block did itself.
  void add(uint32_t block, uint32_t node, SiteMetric metric, Value value);

  /// Notes a sample. `points` are the source positions of the innermost
  /// instruction on its stack that Bough has compiled. `inLibrary` says whether
  /// other code ran below that instruction.
  void addSample(const ImageSample &sample,
                 const std::vector<SourcePoint> &points, bool inLibrary);

  /// Adds the side data. Call it once the contexts have their values.
  void finish(Builder &builder);

private:
  using Values = std::array<__int128, SiteMetricCount>;

  struct Work {
    uint32_t node;
    uint32_t librarySite; ///< `None` unless a library's function did the work.
    SiteMetric metric;
    Value value;
  };

  struct Row {
    ContextId callee;
    uint32_t caller; ///< The frame of the calling function.
    bool folded;
    CallingLine line;
    Value calls;
    std::array<Value, SiteMetricCount> costs;
  };

  const ImageFunction &functionOf(uint32_t block) const {
    return image.functions[image.blocks[block].function];
  }
  bool isFunction(const ImageFunction &function, uint32_t node) const;
  bool runs(uint32_t block, std::string_view name) const;
  uint32_t nodeAt(uint32_t block, const std::vector<SourcePoint> &points) const;
  CallingLine lineOf(const ImageBlock &block) const;

  uint32_t runningBlock(Position slot, std::string_view name);
  void addAllocations();
  void sumBlock(uint32_t index);
  void addRow(ContextId callee, const Context &caller, bool folded,
              CallingLine line, Value calls, const Values &costs);
  void attachRows(Builder &builder);

  const Image &image;
  SourceTree &tree;
  Libraries &libraries;
  std::vector<std::vector<Work>> work; ///< By block.
  std::vector<Row> rows;
  /// A sorted index of the calls. Each entry is the calling block, the site in
  /// it, and the block that was called.
  std::vector<std::tuple<uint32_t, uint32_t, uint32_t>> callees;
};

} // namespace bough::recording

#endif
