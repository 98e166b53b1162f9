// Encodes the cost plan of a function for its descriptor.

#ifndef BOUGH_PASS_COST_TABLE_H
#define BOUGH_PASS_COST_TABLE_H

#include "pass/cost/Cost.h"

namespace bough {

/// Appends `plan` to a descriptor, as abi/Cost.h lays it out.
void addCostTable(DescriptorBuilder &descriptor, const CostPlan &plan,
                  const Build &build);

} // namespace bough

#endif
