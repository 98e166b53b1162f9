// Works out how often each stretch of machine code runs, in terms of the flows
// of the function that is counted.
//
// Taking an edge from block A to block B means running the machine code from a
// label of A to a label of B. Mostly there is one such route, and the result is
// exact. Where there are several, as for a select that became a branch, they
// share the flow by the compiler's guess of their probabilities.

#ifndef BOUGH_PASS_COST_ROUTES_H
#define BOUGH_PASS_COST_ROUTES_H

#include "pass/cost/MachineCode.h"

#include <map>

namespace bough {

/// For each flow, how often each stretch runs for one unit of it. That may be
/// negative, to take back what another flow has added.
using Visits = std::map<FlowId, std::map<unsigned, double>>;

Visits routeFlows(const FlowGraph &graph, const MachineCode &code);

} // namespace bough

#endif
