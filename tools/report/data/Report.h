#ifndef BOUGH_REPORT_REPORT_H
#define BOUGH_REPORT_REPORT_H

#include "bough/Growth.h"
#include "bough/views/View.h"

namespace bough::report {

/// A profile, and what the summary says about it in words.
struct Subject {
  /// With its threads, and not yet filtered.
  Profile profile;
  std::string title;
  std::vector<std::pair<std::string, std::string>> facts;
  std::vector<std::string> warnings;
};

struct Request {
  Subject subject;
  /// The subject's profile before its tags were summed, if it has any.
  std::optional<Profile> tagged;
  /// What to compare the subject with.
  std::optional<Subject> base;
  /// The user's filters. Its `system` is only where that switch stands at
  /// first.
  views::Selection selection;
  /// The options that chose them, as the user would type them.
  std::string filters;
  /// The metric that the page opens with.
  std::string metric;

  std::optional<Growth> growth;
  /// What `growth` is a function of.
  std::string parameter;
  /// Whether the page may hold the text of source files.
  bool source = true;
};

/// All that the page shows, as elements for its body. The lightest rows are
/// left out, and counted, until that is a few megabytes.
std::string pageData(const Request &request);

} // namespace bough::report

#endif
