#ifndef BOUGH_REPORT_GATE_H
#define BOUGH_REPORT_GATE_H

#include "Parts.h"

namespace bough::report {

/// Adds the part `gate`: the verdict of `bough check` at its default tolerance,
/// or why it refuses to give one. Profiles that have nothing exact to judge,
/// such as most imported ones, get no such part.
void addGate(Parts &parts, const Profile &before, const Profile &after,
             const views::Selection &selection);

} // namespace bough::report

#endif
