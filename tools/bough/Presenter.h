#ifndef BOUGH_TOOLS_PRESENTER_H
#define BOUGH_TOOLS_PRESENTER_H

#include "Options.h"
#include "bough/views/View.h"

namespace bough::cli {

/// The options that all views have.
struct Presentation {
  bool json = false;
  bool fullNames = false;

  void declare(Options &options);
  views::Spelling spelling() const;
};

/// Formats the names and values of a profile, in one of its metrics.
class Presenter {
public:
  Presenter(const views::View &view, const Presentation &presentation);
  Presenter(const Profile &profile, std::string_view metric,
            const Presentation &presentation);

  const Profile profile;
  const MetricId metric;
  const Value total;

  const std::string &metricName() const {
    return profile.metrics()[metric].name;
  }
  /// Whether the metric is one of the counts that have a column of their own.
  bool showsCount() const {
    return profile.description(metric).subject !=
           MetricDescription::Subject::Work;
  }

  const std::string &name(FrameId frame) const { return Spelt[frame]; }
  const std::string &name(ContextId context) const { return Spelt[context]; }
  /// "loop@a.c:3 in main"
  std::string loopName(FrameId loop) const;
  /// The chain of names from below `top` to a context, as by joinPath().
  std::string path(ContextId context, std::size_t width = 100,
                   ContextId top = Root) const;

  std::string format(Value value) const {
    return profile.description(metric).format(value);
  }
  std::string share(Value value) const;

  /// Prints a line such as "cpu: 2.31 s in 1 run of ./app", and a blank one. If
  /// system frames are `collapsed` and hold much of the total, it says that
  /// too.
  void printHeader(std::ostream &out, bool collapsed = false) const;

private:
  std::string remarkOnSystemFrames() const;

  views::Names Spelt;
};

/// "main > parse > read". A path that is wider than `width` loses some of its
/// middle.
std::string joinPath(std::span<const std::string> names, std::size_t width);

/// Ascending numbers, as "0, 2-5".
std::string describeThreads(std::span<const unsigned> threads);

} // namespace bough::cli

#endif
