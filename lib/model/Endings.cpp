#include "model/Endings.h"

#include <cstring>
#include <fmt/format.h>

namespace bough {

std::string describeEnding(const Run &run) {
  switch (run.ending) {
  case Ending::Exited:
    return fmt::format("exit status {}", run.status);
  case Ending::Signalled:
    return fmt::format("killed by signal {} ({})", run.status,
                       strsignal(run.status));
  case Ending::CutShort:
    return "cut short";
  case Ending::Running:
    return "still running";
  case Ending::Unknown:
    break;
  }
  return "";
}

} // namespace bough
