// bough-fit RECORDINGS MODEL: fits the classifier to the runs in the folders
// RECORDINGS/PATTERN/PROGRAM/RUN, and writes it to MODEL. Prints how it does on
// each program when that one is left out of training.

#include "bough/IO.h"
#include "sharing/Classifier.h"

#include <algorithm>
#include <filesystem>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fstream>
#include <linear.h>

using namespace bough;
using namespace bough::sharing;
namespace fs = std::filesystem;

namespace {

struct Example {
  std::size_t pattern;
  std::string program, run;
  Traffic traffic;
  std::size_t threads;
  /// Ends in the constant term and LIBLINEAR's end mark; empty without traffic.
  std::vector<feature_node> features;
};

std::set<fs::path> entriesOf(const fs::path &folder) {
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

Example readExample(std::size_t pattern, const fs::path &run) {
  const Sharing sharing = analyze(load(run.string()));
  Example example{pattern, run.parent_path(), run.filename(), sharing.program,
                  sharing.threads};
  if (example.traffic.bytes == 0)
    return example;
  int index = 0;
  for (const Feature &feature : featuresOf(example.traffic, example.threads))
    example.features.push_back({++index, feature.value});
  example.features.insert(example.features.end(), {{++index, 1}, {-1, 0}});
  return example;
}

std::vector<Weights> fit(std::vector<Example> &examples,
                         std::string_view leftOut) {
  std::vector<double> labels;
  std::vector<feature_node *> rows;
  int columns = 0;
  for (Example &example : examples) {
    if (example.program == leftOut || example.features.empty())
      continue;
    labels.push_back(example.pattern);
    rows.push_back(example.features.data());
    columns = example.features.size() - 1;
  }
  const problem data{int(rows.size()), columns, labels.data(), rows.data(), -1};
  const parameter settings{.solver_type = L2R_LR, .eps = 1e-4, .C = 3};
  model *fitted = train(&data, &settings);
  std::vector<Weights> weights(columns);
  for (int row = 0; row < columns; ++row)
    for (int index = 0; index < fitted->nr_class; ++index)
      weights[row][fitted->label[index]] =
          get_decfun_coef(fitted, row + 1, index);
  free_and_destroy_model(&fitted);
  return weights;
}

void printValidation(std::vector<Example> &examples) {
  std::map<std::string, std::vector<Weights>> models;
  std::map<std::pair<std::size_t, std::string_view>, int> confusion;
  int right = 0;
  for (const Example &example : examples) {
    std::vector<Weights> &weights = models[example.program];
    if (weights.empty())
      weights = fit(examples, example.program);
    const Verdict verdict = classify(example.traffic, example.threads, weights);
    ++confusion[{example.pattern, verdict.pattern}];
    if (verdict.pattern == Patterns[example.pattern])
      ++right;
    else
      fmt::print("{} {}: {} ({} at {:.2f})\n",
                 fs::path(example.program).filename().string(), example.run,
                 verdict.pattern, verdict.closest, verdict.confidence);
  }
  fmt::print("\n| Is \\ named | {} | {} |\n", fmt::join(Patterns, " | "),
             Unknown);
  for (std::size_t pattern = 0; pattern < Patterns.size(); ++pattern) {
    fmt::print("| {} |", Patterns[pattern]);
    for (std::string_view named : Patterns)
      fmt::print(" {} |", confusion[{pattern, named}]);
    fmt::print(" {} |\n", confusion[{pattern, Unknown}]);
  }
  fmt::print("\n{} of {} runs of {} programs are named rightly: {:.1f}%\n",
             right, examples.size(), models.size(),
             100.0 * right / examples.size());
}

void writeModel(std::vector<Example> &examples, const char *path) {
  const Example &any = *std::ranges::find_if(
      examples, [](const Example &each) { return !each.features.empty(); });
  std::vector<Feature> features = featuresOf(any.traffic, any.threads);
  features.push_back({"constant", 1});
  std::ofstream out(path);
  out << "// Written by `./dev train`. The columns are those of `Patterns`.\n";
  auto feature = features.begin();
  for (const Weights &row : fit(examples, ""))
    out << fmt::format("{{{:6.2f}}}, // {}\n", fmt::join(row, ","),
                       feature++->name);
  if (!out.flush())
    throw Error(fmt::format("{}: cannot write", path));
}

} // namespace

int main(int argc, char **argv) try {
  if (argc != 3)
    throw Error("usage: bough-fit RECORDINGS MODEL");
  set_print_string_function([](const char *) {});
  std::vector<Example> examples;
  for (std::size_t pattern = 0; pattern < Patterns.size(); ++pattern)
    for (const fs::path &program :
         entriesOf(fs::path(argv[1]) / Patterns[pattern]))
      for (const fs::path &run : entriesOf(program))
        examples.push_back(readExample(pattern, run));
  printValidation(examples);
  writeModel(examples, argv[2]);
} catch (const std::exception &error) {
  std::fprintf(stderr, "bough-fit: %s\n", error.what());
  return 2;
}
