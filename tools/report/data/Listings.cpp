#include "Listings.h"

#include "Ranking.h"
#include "bough/views/Annotate.h"
#include "bough/views/CallSites.h"
#include "support/SourceFile.h"

#include <sys/stat.h>

namespace bough::report {
namespace {

constexpr std::size_t MostBytes = 4'000'000;
constexpr std::size_t LongestLine = 400;
/// How many lines before and after one of interest are shown.
constexpr std::size_t Before = 6, After = 20;

struct Line {
  std::map<MetricId, Value> values;
  std::optional<Value> executions;
};

struct Listing {
  std::map<std::uint32_t, Line> lines;
  std::map<MetricId, Value> totals;
  double weight = 0;
};

class Listings {
public:
  Listings(const Profile &profile, const Mentions &mentions) : Tree(profile) {
    for (const LocatedValue &row : profile.locatedValues())
      if (profile.locations()[row.location].line != 0)
        Metrics.insert(row.metric);
    for (MetricId metric : Metrics)
      addCosts(metric);
    for (const Frame &frame : profile.frames())
      if (frame.line != 0 && !frame.system &&
          !(frame.owner && profile.frames()[frame.owner].system))
        Files[frame.file].lines[frame.line];
    for (const auto &[edge, sites] :
         views::callSites(profile, profile.defaultMetric()))
      for (const views::CallSite &site : sites)
        if (site.line != 0 && Files.contains(site.file))
          Files[site.file].lines[site.line];
    for (const auto &[file, line] : mentions)
      if (line != 0)
        Files[file].lines[line];
  }

  void addTo(Parts &parts) const {
    std::vector<const File *> files;
    files.reserve(Files.size());
    for (const File &file : Files)
      files.push_back(&file);
    std::ranges::stable_sort(files, std::greater(), [](const File *file) {
      return file->second.weight;
    });

    std::vector<std::pair<const File *, Excerpt>> shown;
    std::size_t bytes = 0;
    for (const File *file : files) {
      if (bytes > MostBytes)
        break;
      if (Excerpt lines = excerptOf(*file, bytes); !lines.empty())
        shown.emplace_back(file, std::move(lines));
    }
    if (shown.empty())
      return;
    parts.add("source", [&](JsonWriter &json) {
      json.field("omitted", files.size() - shown.size());
      json.objects("metrics", Metrics, [&](MetricId metric) {
        json.field("name", Tree.metrics()[metric].name);
        json.field("unit", unitOf(Tree.description(metric)));
        json.field("total", Tree.total(metric));
      });
      json.objects("files", shown, [&](const auto &entry) {
        writeFile(json, *entry.first, entry.second);
      });
    });
    parts.add("lines", [&](JsonWriter &json) {
      json.objects("files", shown, [&](const auto &entry) {
        json.field("path", entry.first->first);
        writeRanges(json, entry.second);
      });
    });
  }

private:
  using File = std::pair<const std::string, Listing>;
  using Excerpt = std::map<std::uint32_t, std::string>;

  void addCosts(MetricId metric) {
    Value total = Tree.total(metric);
    const views::Annotation annotation =
        views::annotate(Tree, asItIs(Tree, metric));
    for (const views::Annotation::Function &function : annotation.functions) {
      Listing &file = Files[function.file];
      file.totals[metric] += function.value;
      file.weight += shareOf(function.value, total);
      for (const auto &[number, cost] : function.lines) {
        Line &line = file.lines[number];
        line.values[metric] += cost.value;
        // Every metric reports the same executions.
        if (cost.executions && metric == *Metrics.begin())
          line.executions = line.executions.value_or(0) + *cost.executions;
      }
    }
  }

  /// Adds the size of the excerpt to `bytes`.
  static Excerpt excerptOf(const File &file, std::size_t &bytes) {
    std::vector<std::string> text = readSourceLines(file.first);
    Excerpt excerpt;
    std::size_t next = 1;
    for (const auto &[number, line] : file.second.lines)
      for (next = std::max(next + Before, std::size_t{number}) - Before;
           next <= std::min(text.size(), number + After); ++next)
        bytes += (excerpt[next] = text[next - 1].substr(0, LongestLine)).size();
    return excerpt;
  }

  /// Writes the first and last number of each run of lines.
  static void writeRanges(JsonWriter &json, const Excerpt &excerpt) {
    std::vector<std::uint32_t> first, last;
    for (const auto &[number, text] : excerpt) {
      if (!excerpt.contains(number - 1))
        first.push_back(number);
      if (!excerpt.contains(number + 1))
        last.push_back(number);
    }
    json.list("first", first);
    json.list("last", last);
  }

  bool isNewerThanRun(const std::string &path) const {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 &&
           std::ranges::any_of(Tree.metadata().runs, [&](const Run &run) {
             return run.startNanos != 0 &&
                    status.st_mtime > run.startNanos / 1'000'000'000;
           });
  }

  void writeValues(JsonWriter &json, std::string_view name,
                   const std::map<MetricId, Value> &values) const {
    writeColumn(json, name, Metrics, [&](MetricId metric) {
      return values.contains(metric) ? values.at(metric) : 0;
    });
  }

  void writeFile(JsonWriter &json, const File &file,
                 const Excerpt &excerpt) const {
    const Listing &listing = file.second;
    json.field("path", file.first);
    json.field("edited", isNewerThanRun(file.first));
    writeValues(json, "totals", listing.totals);
    json.objects("lines", excerpt, [&](const auto &entry) {
      json.field("number", entry.first);
      json.field("text", entry.second);
      auto line = listing.lines.find(entry.first);
      if (line == listing.lines.end())
        return;
      writeValues(json, "values", line->second.values);
      if (line->second.executions)
        json.field("executions", *line->second.executions);
    });
  }

  const Profile &Tree;
  /// Those that say at which line they arose.
  std::set<MetricId> Metrics;
  std::map<std::string, Listing> Files;
};

} // namespace

void addListings(Parts &parts, const Profile &profile,
                 const Mentions &mentions) {
  Listings(profile, mentions).addTo(parts);
}

} // namespace bough::report
