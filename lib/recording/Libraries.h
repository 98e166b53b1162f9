// Gives frames to the functions that instrumented code calls by name, but that
// are not instrumented themselves, such as `malloc` or `deflate`.
//
// Such a frame is a function that is `system` and has no file, as
// `Frame::isLibraryFunction` tests. What the library calls back stays under the
// library's caller.

#ifndef BOUGH_RECORDING_LIBRARIES_H
#define BOUGH_RECORDING_LIBRARIES_H

#include "recording/SourceTree.h"
#include "symbolize/Exports.h"

#include <unordered_map>

namespace bough::recording {

class Libraries {
public:
  Libraries(const Image &image, SourceTree &tree, Exports &exports,
            Builder &builder);

  /// Returns the library function that the slot at `position` calls, under the
  /// name that the caller used. Returns none if the position is outside all
  /// instrumented calls, if the call is through a pointer, if Bough compiled
  /// the callee (even without instrumenting it), or if release 0.1 built the
  /// caller.
  ///
  /// The context ID lags, so a sample's slot may name a call that has returned.
  FrameId calleeAt(Position position);
  /// Returns the context of that function, under the slot's own context, or
  /// none if calleeAt() gives none.
  ContextId contextAt(Position position, uint32_t thread);

  /// The frame of any function in uninstrumented code, by its linkage name.
  FrameId frameOf(std::string_view name, const std::string &module);
  /// Like frameOf(), for a function that may be private to its module.
  FrameId frameIn(const std::string &name, const ModuleFile &module);
  /// Returns the function that the dynamic linker finds for a name, or none as
  /// calleeAt() does.
  FrameId frameOfImport(std::string_view name) { return findCallee(name, 0); }

  /// How often a slot has called the function that `calleeAt` gives.
  Value callsAt(Position position) const;
  /// Adds the metric `library-calls`.
  void addCalls();

private:
  FrameId findCallee(std::string_view name, uint32_t symbol);

  const Image &image;
  SourceTree &tree;
  Exports &exports;
  Builder &builder;
  /// By module: whether it may hold functions of Bough's that no note lists.
  std::vector<bool> unlisted;
  std::unordered_map<std::string_view, FrameId> callees;
};

} // namespace bough::recording

#endif
