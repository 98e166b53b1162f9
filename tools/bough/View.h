#ifndef BOUGH_TOOLS_VIEW_H
#define BOUGH_TOOLS_VIEW_H

#include "Reading.h"
#include "support/JsonWriter.h"

namespace bough::cli {

/// The options that all views have.
struct Presentation {
  bool json = false;
  bool fullNames = false;

  void declare(Options &options);
};

/// A profile with one of its metrics, ready to be shown.
class View {
public:
  View(Profile profile, MetricId metric, const Presentation &presentation);

  const Profile profile;
  const MetricId metric;
  const Value total;
  bool metricWasNamed = false;

  const Metric &description() const { return profile.metrics()[metric]; }
  const std::string &name(FrameId frame) const { return Names[frame]; }
  const std::string &name(ContextId context) const {
    return name(profile.frameId(context));
  }
  /// The chain of names from below `top` to a context. A long one loses some of
  /// its middle.
  std::string path(ContextId context, std::size_t width = 100,
                   ContextId top = Root) const;

  std::string format(Value value) const {
    return formatValue(value, description());
  }
  std::string share(Value value) const { return formatShare(value, total); }
  /// Zero if the profile does not count them.
  Value calls(ContextId context) const { return count(Calls, context); }
  Value iterations(ContextId context) const {
    return count(Iterations, context);
  }

  /// Has the header say how much lies in system frames, if that is much.
  void remarkOnCollapsedFrames();
  /// "cpu: 2.31 s in 1 run of ./app", and a blank line.
  void printHeader(std::ostream &out) const;

  // Each of these writes fields of the JSON object that is open.
  void writeHeader(JsonWriter &json) const;
  void writeFrame(JsonWriter &json, FrameId frame) const;
  void writePath(JsonWriter &json, ContextId context,
                 std::string_view key = "path") const;
  void writeCounts(JsonWriter &json, ContextId context) const;

private:
  Value count(MetricId counter, ContextId context) const {
    return counter ? profile.self(counter)[context] : 0;
  }

  MetricId Calls, Iterations;
  Column<FrameId, std::string> Names;
  std::string Remark;
};

/// A command that shows its inputs as text or as one JSON object.
class ViewCommand : public Command {
public:
  void declare(Options &options) final;
  int run() final;

protected:
  /// A metric that the view cannot do without, and shows unless another is
  /// named.
  virtual const Metric *subject() const { return nullptr; }
  virtual SystemFrames systemFrames() const { return SystemFrames::Collapse; }
  virtual void declareOwn(Options &) {}
  virtual Profile read(const Inputs &inputs) { return inputs.read(); }
  virtual void print(const View &view, std::ostream &out) = 0;
  /// Adds to the fields of View::writeHeader().
  virtual void write(const View &view, JsonWriter &json) = 0;
  /// Throws if the profile cannot be shown, before anything is printed.
  virtual void prepare(const View &) {}

private:
  Inputs Sources;
  Presentation Appearance;
};

} // namespace bough::cli

#endif
