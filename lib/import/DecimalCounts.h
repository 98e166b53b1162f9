#ifndef BOUGH_IMPORT_DECIMALCOUNTS_H
#define BOUGH_IMPORT_DECIMALCOUNTS_H

#include "import/Importing.h"

namespace bough {

/// Collects counts that may have fractions, since only the last of them settles
/// their unit. They are summed as integers, so their order plays no part.
class DecimalCounts {
public:
  /// `fraction` lies between -1 and 1.
  void add(ContextId context, Value whole, double fraction = 0);

  /// Adds them all as the metric `name`: in billionths if any has a fraction,
  /// and if their total leaves room for that. Warns of the digits that are
  /// lost.
  void addTo(Builder &builder, const Source &source,
             const std::string &name = metrics::Samples.name) const;

private:
  Column<ContextId, Value> Wholes, Billionths;
  bool LostDigits = false;
};

} // namespace bough

#endif
