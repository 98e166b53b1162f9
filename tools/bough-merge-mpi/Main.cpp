// bough-merge-mpi: rank 0 deals the inputs out, each process sums its share,
// and the sums meet in a binomial tree.
//
// An error travels up the tree like a sum. So no process waits for one that has
// given up, and only rank 0 prints.

#include "ManualPage.h"
#include "Messages.h"
#include "Reading.h"
#include "Storing.h"
#include "World.h"
#include "bough/IO.h"
#include "io/Inputs.h"
#include "io/RankSum.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <iostream>

namespace bough::mpi {
namespace {

constexpr char Details[] =
    R"(Gives what `bough merge --ranks` gives: the sum, with each context's least and
greatest value over the ranks, which `bough ranks` shows. Any number of
processes can merge any number of inputs, which all of them must be able to read.

An input is bad if it cannot be read, or cannot be summed with the first that
can. One that is skipped is named in a warning, which stays in the result.

  mpirun -n 1024 ./app
  mpirun -n 32 bough-merge-mpi -o job.bough bough.out
  bough ranks job.bough)";

struct Request {
  cli::Destination output;
  std::string onError = "stop";
  std::vector<std::string> paths;
  bool manual = false;

  bool stops() const { return onError == "stop"; }

  void declare(cli::Options &options) {
    output.declare(options);
    options.choice("--on-error", {"stop", "skip"}, onError,
                   "What to do about a bad input");
    options.flag("--manual", manual, "Print the manual page, in roff");
    options.arguments("INPUT", paths,
                      "Profiles, recordings, or folders of them");
  }
};

/// Runs `step` unless `outcome` has failed, and notes if it does.
template <typename Step>
void attempt(Outcome &outcome, Step step) {
  try {
    if (outcome.failure.empty())
      step();
  } catch (const std::bad_alloc &) {
    outcome.failure = "out of memory";
  } catch (const std::exception &error) {
    outcome.failure = error.what();
  }
}

Reference findReference(const Share &runs) {
  for (const std::vector<std::string> &files : runs)
    try {
      return {files.front(), load(files)};
    } catch (const Error &) {
      continue; // The process that is dealt this input will say why.
    }
  return {};
}

/// Neighbours get neighbouring inputs, which keeps the messages in their order.
Share shareOf(const Share &all, std::size_t rank, std::size_t size) {
  return {all.begin() + all.size() * rank / size,
          all.begin() + all.size() * (rank + 1) / size};
}

Profile readInput(const std::vector<std::string> &files,
                  const Reference &reference) {
  Profile profile = load(files);
  try {
    RankSum::requireSummable(reference.profile, profile);
  } catch (const Error &error) {
    throw Error(fmt::format("{}: does not go with {}: {}", files.front(),
                            reference.name, error.what()));
  }
  return profile;
}

void sumShare(const Share &share, const Reference &reference, bool stops,
              Outcome &outcome) {
  RankSum sum;
  for (const std::vector<std::string> &files : share) {
    Profile profile;
    try {
      profile = readInput(files, reference);
    } catch (const Error &error) {
      outcome.rejections.emplace_back(error.what());
      if (stops)
        return;
      continue;
    }
    sum.add(std::move(profile));
  }
  outcome.sum = std::move(sum).pack();
}

void combine(Outcome &ours, Outcome theirs) {
  ours.failure = theirs.failure;
  std::ranges::move(theirs.rejections, std::back_inserter(ours.rejections));
  RankSum sum;
  sum.addPacked(ours.sum);
  sum.addPacked(theirs.sum);
  ours.sum = std::move(sum).pack();
}

/// Leaves the outcome of all processes with rank 0.
void reduce(const World &world, Outcome &outcome) {
  for (int distance = 1; distance < world.size(); distance *= 2) {
    if (world.rank() & distance) {
      std::string bytes;
      attempt(outcome, [&] { bytes = encode(outcome); });
      if (!outcome.failure.empty())
        bytes = encode(Outcome{.failure = outcome.failure});
      return world.send(world.rank() - distance, bytes);
    }
    if (world.rank() + distance < world.size()) {
      std::string bytes = world.receive(world.rank() + distance);
      attempt(outcome, [&] { combine(outcome, decode<Outcome>(bytes)); });
    }
  }
}

void store(Outcome &outcome, const Request &request) {
  if (!outcome.rejections.empty() && (request.stops() || outcome.sum.empty())) {
    for (const std::string &rejection : outcome.rejections)
      cli::printError(rejection);
    throw Error(request.stops() ? "nothing was stored; --on-error skip goes on "
                                  "without bad inputs"
                                : "none of the inputs can be read");
  }
  RankSum sum;
  sum.addPacked(outcome.sum);
  Profile profile = std::move(sum).finish();
  for (const std::string &rejection : outcome.rejections)
    profile.metadata().warnings.insert("skipped " + rejection);
  cli::printWarnings(profile.metadata());
  request.output.store(profile);
}

/// Whether all went well, as far as this process knows.
bool mergeTogether(const World &world, const Request &request) {
  Outcome outcome;
  Share runs;
  std::string first;
  if (world.rank() == 0)
    attempt(outcome, [&] {
      request.output.check();
      if (request.paths.empty() || std::ranges::count(request.paths, "-") > 0)
        throw Error("name the files or folders to merge");
      runs = findInputs(request.paths);
      first = encode(findReference(runs));
    });
  first = world.broadcast(first);

  if (!first.empty()) {
    for (int rank = 1; world.rank() == 0 && rank < world.size(); ++rank)
      world.send(rank, encode(shareOf(runs, rank, world.size())));
    Share share = world.rank() == 0 ? shareOf(runs, 0, world.size())
                                    : decode<Share>(world.receive(0));
    attempt(outcome, [&] {
      sumShare(share, decode<Reference>(first), request.stops(), outcome);
    });
    reduce(world, outcome);
  }

  if (world.rank() != 0)
    return true;
  attempt(outcome, [&] { store(outcome, request); });
  if (!outcome.failure.empty())
    cli::printError(outcome.failure);
  return outcome.failure.empty();
}

} // namespace
} // namespace bough::mpi

int main(int argc, char **argv) {
  using namespace bough;
  mpi::Request request;
  cli::Options options("bough-merge-mpi",
                       "Sum the profiles of many ranks, under mpirun",
                       mpi::Details);
  request.declare(options);
  try {
    if (!options.parse({argv + 1, argv + argc}))
      return cli::Done;
  } catch (const Error &error) {
    cli::printError(error.what());
    return cli::Failure;
  }
  if (request.manual) {
    std::cout << cli::manualPage(options.usage());
    return cli::Done;
  }
  return mpi::mergeTogether(mpi::World(), request) ? cli::Done : cli::Failure;
}
