#include "sharing/Verdicts.h"

#include <fmt/format.h>

namespace bough::sharing {
namespace {

constexpr double LeastConfidence = 0.6;
/// So few programs cannot show that a model errs more rarely.
constexpr double MostConfidence = 0.99;

std::string percent(double share) {
  return share > 0 && share < 0.005 ? "under 1%"
                                    : fmt::format("{:.0f}%", 100 * share);
}

std::string describeTraffic(Pattern pattern, const Statistics &of) {
  const auto shareOf = [&](double bytes) { return percent(bytes / of.bytes); };
  if (pattern == Pattern::Pipeline)
    return of.hasPipeline
               ? percent(std::min(of.toNextStage, 1.0)) +
                     " of the traffic goes from one stage of threads to the "
                     "next"
               : "it is a part of a program whose data flows through stages";
  if (pattern == Pattern::MasterWorker)
    return fmt::format("the busiest thread hands out {} of the traffic and "
                       "collects {}, and {} was prepared beforehand",
                       shareOf(of.handedOut), shareOf(of.collected),
                       shareOf(of.setup));
  if (pattern == Pattern::Reduction)
    return fmt::format("{} of the traffic ends at one thread, and {} is in "
                       "variables that several update",
                       shareOf(of.collected), shareOf(of.control));
  if (pattern == Pattern::Independent)
    return fmt::format(
        "{} of the traffic is input or results, and {:.0f} bytes "
        "for each thread pass among those that work",
        shareOf(of.input + of.results), of.core + of.control);
  if (of.core < of.input / 20)
    return fmt::format("{} of the traffic is input, with {:.1f} readers for a "
                       "value",
                       shareOf(of.input), of.inputReaders);
  return fmt::format("a thread passes data to {:.1f} others, a value has "
                     "{:.1f} readers",
                     of.shape.partners, of.readers);
}

/// Is empty if the work says nothing of the pattern.
std::string describeWork(Pattern pattern, const Statistics &of) {
  const auto does = [&](double share, std::string_view what) {
    return share < 0.05
               ? ""
               : fmt::format("{} of the arithmetic {}", percent(share), what);
  };
  switch (pattern) {
  case Pattern::StructuredGrid:
    return does(of.work[Motif::Stencil], "combines neighbouring elements");
  case Pattern::LinearAlgebra:
    return does(of.work[Motif::Products], "adds up products");
  case Pattern::Spectral:
    return does(of.work[Motif::Butterflies], "is in butterflies");
  case Pattern::NBody:
    return does(of.work[Motif::Forces] + of.work[Motif::Distances] +
                    of.work[Motif::Nonlinear],
                "takes distances, quotients or roots");
  case Pattern::None:
    return percent(of.read[Motif::Integer]) +
           " of the traffic is read without floating-point arithmetic";
  default:
    return "";
  }
}

std::string describe(Pattern pattern, const Question &question) {
  const Statistics &own = question.part ? *question.part : question.program;
  std::string text = describeTraffic(pattern, own);
  // A loop that only copies is judged by what becomes of the data.
  const bool copies =
      question.part && own.floating < 0.1 && pattern != Pattern::None;
  if (const std::string work =
          describeWork(pattern, copies ? question.program : own);
      question.program.knowsWork && !work.empty())
    text += ", and " + work + (copies ? " in the whole program" : "");
  return text;
}

/// Among three threads or fewer, a thread's neighbours are all the others.
bool hasTooFewThreads(const Question &question, Pattern pattern) {
  return !question.program.knowsWork && question.program.shape.threads < 4 &&
         (pattern == Pattern::StructuredGrid || pattern == Pattern::Spectral);
}

} // namespace

Verdict verdictOf(const Question &question, const Answer &answer,
                  double error) {
  if (hasTooFewThreads(question, answer.closest))
    return {.evidence = "It takes four threads that work together to tell, or "
                        "an optimized build."};

  const double likely = std::min(answer.probability, MostConfidence);
  const double precision = 1 / (1 + error * error);
  Verdict verdict{.closest = nameOf(answer.closest),
                  .confidence = likely * answer.familiarity * precision};
  std::string text = describe(
      verdict.confidence < 0.1 ? Pattern::None : answer.pattern, question);
  if (verdict.confidence >= LeastConfidence)
    verdict.pattern = verdict.closest;
  else if (answer.pattern == Pattern::None)
    text = "none of the eight patterns fits: " + text;
  else if (precision < std::min(likely, answer.familiarity))
    text = fmt::format("the traffic is estimated from a sample, with an error "
                       "of {}",
                       percent(error));
  else if (answer.familiarity < likely)
    text = "it is unlike all that the classifier was fitted on: " + text;
  else
    text = "more than one pattern fits: " + text;
  text.front() = std::toupper(text.front());
  verdict.evidence = text + '.';
  return verdict;
}

} // namespace bough::sharing
