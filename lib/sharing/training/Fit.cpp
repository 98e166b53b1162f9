// bough-fit RECORDINGS MODEL: fits the classifier's models to the runs in the
// folders RECORDINGS/LABEL/PROGRAM/RUN, and writes them to MODEL. Prints how
// they do on programs that were left out of the fit.

#include "Examples.h"
#include "bough/IO.h"
#include "sharing/Verdicts.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <linear.h>

using namespace bough;
using namespace bough::sharing;

namespace {

constexpr std::size_t Folds = 10;
constexpr std::array<std::string_view, Question::Sorts> SortNames = {
    "Program", "Part", "PlainProgram", "PlainPart"};

struct Row {
  const Example *example;
  std::size_t fold; ///< All the examples of a program are in one.
  std::vector<Feature> features;
  std::vector<feature_node> nodes; ///< The same, and the constant term.
  std::string digits;

  std::size_t pattern() const { return std::size_t(example->pattern); }
};

std::vector<Row> rowsOf(const std::vector<Example> &examples,
                        std::size_t sort) {
  std::map<std::string_view, std::size_t> folds;
  std::vector<Row> rows;
  for (const Example &example : examples) {
    const std::size_t fold =
        folds.try_emplace(example.programName, folds.size() % Folds)
            .first->second;
    if (example.question().sort() != sort)
      continue;
    Row row{&example, fold, example.question().features()};
    int index = 0;
    for (const Feature &feature : row.features) {
      row.nodes.push_back({++index, feature.value});
      row.digits += char('0' + std::lround(9 * feature.value));
    }
    row.nodes.insert(row.nodes.end(), {{++index, 1}, {-1, 0}});
    rows.push_back(std::move(row));
  }
  return rows;
}

/// Owns what a `Model` refers to.
struct Fitted {
  std::vector<Weights> weights;
  std::vector<Specimen> specimens;
  double reach = INFINITY;

  /// Fits a regression for each pattern against the rest.
  Fitted(std::vector<Row> &rows, std::size_t foldLeftOut) {
    std::vector<double> labels;
    std::vector<feature_node *> nodes;
    for (Row &row : rows) {
      if (row.fold == foldLeftOut)
        continue;
      labels.push_back(row.pattern());
      nodes.push_back(row.nodes.data());
      keepIfNew(row);
    }
    const int columns = rows.front().features.size() + 1;
    const problem data{int(nodes.size()), columns, labels.data(), nodes.data(),
                       -1};
    // Weights are held small, as if there were one example of each program.
    const parameter settings{
        .solver_type = L2R_LR, .eps = 1e-3, .C = 3000.0 / nodes.size()};
    ::model *fitted = train(&data, &settings);
    weights.resize(columns);
    for (int row = 0; row < columns; ++row)
      for (int index = 0; index < fitted->nr_class; ++index)
        weights[row][fitted->label[index]] =
            get_decfun_coef(fitted, row + 1, index);
    free_and_destroy_model(&fitted);
  }

  void keepIfNew(const Row &row) {
    constexpr double Near = 0.5;
    if (row.example->pattern != Pattern::None &&
        std::ranges::none_of(specimens, [&](const Specimen &known) {
          return known.pattern == row.pattern() &&
                 distanceOf(row.features, known) < Near;
        }))
      specimens.push_back({row.pattern(), row.digits});
  }

  void sharpen(double factor) {
    for (Weights &row : weights)
      for (double &weight : row)
        weight *= factor;
  }

  Model model() const { return {weights, specimens, reach}; }
};

/// The factor for all scores that best predicts the programs left out.
double findSharpness(const std::vector<Row> &rows,
                     const std::vector<Fitted> &folds) {
  std::map<double, double> byLoss;
  for (int tenths = 3; tenths <= 20; ++tenths) {
    double loss = 0;
    for (const Row &row : rows) {
      Weights scores = scoresOf(row.features, folds[row.fold].weights);
      for (double &score : scores)
        score *= tenths / 10.0;
      loss -= std::log(
          1e-3 + probabilities(row.example->question(), scores)[row.pattern()]);
    }
    byLoss[loss] = tenths / 10.0;
  }
  return byLoss.begin()->second;
}

/// The distance within which 19 in 20 lie, of those that are
/// named rightly.
double findReach(const std::vector<Row> &rows,
                 const std::vector<Fitted> &folds) {
  std::vector<double> distances;
  for (const Row &row : rows)
    if (const Answer answer =
            classify(row.example->question(), folds[row.fold].model());
        answer.closest == row.example->pattern)
      distances.push_back(answer.distance);
  std::ranges::sort(distances);
  return distances.at(distances.size() * 19 / 20);
}

void printValidation(std::string_view name, const std::vector<Row> &rows,
                     const std::vector<Fitted> &folds) {
  struct Band {
    int verdicts = 0, right = 0;
    double confidence = 0;
  };
  std::map<int, Band> bands;
  std::map<std::string, int> mistakes;
  int right = 0, wrong = 0;
  for (const Row &row : rows) {
    const Example &example = *row.example;
    const Question question = example.question();
    const Verdict verdict =
        verdictOf(question, classify(question, folds[row.fold].model()));
    const bool named = verdict.pattern != Unknown;
    const bool isRight = named ? verdict.pattern == nameOf(example.pattern)
                               : example.pattern == Pattern::None;
    right += isRight;
    wrong += named && !isRight;
    if (!isRight)
      ++mistakes[fmt::format("{} as {}", example.programName, verdict.pattern)];
    if (named) {
      Band &band = bands[int(10 * verdict.confidence)];
      ++band.verdicts;
      band.right += isRight;
      band.confidence += verdict.confidence;
    }
  }
  fmt::print("\n{}: of {} examples, {:.1f}% are right and {:.1f}% wrong\n",
             name, rows.size(), 100.0 * right / rows.size(),
             100.0 * wrong / rows.size());
  for (const auto &[tenth, band] : bands)
    fmt::print("  of {} at a confidence of {:.0f}%, {:.0f}% are right\n",
               band.verdicts, 100 * band.confidence / band.verdicts,
               100.0 * band.right / band.verdicts);
  if (name == SortNames.front())
    for (const auto &[mistake, runs] : mistakes)
      fmt::print("  {}, {} times\n", mistake, runs);
}

std::string define(std::string_view name, const Fitted &fitted,
                   std::vector<Feature> features) {
  features.push_back({"constant"});
  std::string text =
      fmt::format("\nconstexpr Weights {}Weights[] = {{\n", name);
  for (std::size_t row = 0; row < features.size(); ++row)
    text +=
        fmt::format("{{{:6.2f}}}, // {}\n", fmt::join(fitted.weights[row], ","),
                    features[row].name);
  text += fmt::format("}};\nconstexpr Specimen {}Specimens[] = {{", name);
  for (std::size_t at = 0; const auto &[pattern, digits] : fitted.specimens)
    text += fmt::format("{}{{{}, \"{}\"}},", at++ % 3 ? ' ' : '\n', pattern,
                        digits);
  return text + fmt::format("\n}};\nconstexpr Model {0}Model{{{0}Weights, "
                            "{0}Specimens, {1:.2f}}};\n",
                            name, fitted.reach);
}

std::string fit(std::string_view name, std::vector<Row> rows) {
  std::vector<Fitted> folds;
  // The last leaves nothing out.
  for (std::size_t fold = 0; fold <= Folds; ++fold)
    folds.emplace_back(rows, fold);
  const double sharpness = findSharpness(rows, folds);
  const double reach = findReach(rows, folds);
  for (Fitted &fitted : folds) {
    fitted.sharpen(sharpness);
    fitted.reach = reach;
  }
  printValidation(name, rows, folds);
  return define(name, folds.back(), rows.front().features);
}

} // namespace

int main(int argc, char **argv) try {
  if (argc != 3)
    throw Error("usage: bough-fit RECORDINGS MODEL");
  set_print_string_function([](const char *) {});
  const std::vector<Example> examples = readExamples(argv[1]);
  std::string text =
      "// Written by `./dev train`. The columns are those of `Pattern`.\n";
  for (std::size_t sort = 0; sort < Question::Sorts; ++sort)
    text += fit(SortNames[sort], rowsOf(examples, sort));
  text += fmt::format("\nconstexpr Model Shipped[] = {{{}Model}};\n",
                      fmt::join(SortNames, "Model, "));
  replaceFile(argv[2], [&](std::ostream &out) { out << text; });
} catch (const std::exception &error) {
  std::fprintf(stderr, "bough-fit: %s\n", error.what());
  return 2;
}
