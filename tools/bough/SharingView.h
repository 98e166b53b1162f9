// What `sharing` and `patterns` have in common.

#ifndef BOUGH_TOOLS_SHARINGVIEW_H
#define BOUGH_TOOLS_SHARINGVIEW_H

#include "View.h"
#include "sharing/Sharing.h"

namespace bough::cli {

class SharingView : public ViewCommand {
protected:
  Profile read(const Inputs &inputs) final;

  /// The total, and the limitation if there is one.
  void printHeader(const View &view, std::ostream &out) const;
  void writeHeader(JsonWriter &json) const;

  sharing::Sharing Shared;
};

std::string formatBytes(Value bytes);
/// Ascending numbers, as "0, 2-5".
std::string describeThreads(const std::vector<unsigned> &threads);

} // namespace bough::cli

#endif
