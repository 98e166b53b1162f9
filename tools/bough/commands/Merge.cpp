#include "Reading.h"
#include "Storing.h"
#include "bough/views/Ranks.h"
#include "views/SumRanks.h"

namespace bough::cli {
namespace {

class Merge : public Command {
  void declare(Options &options) override {
    Output.declare(options);
    options.choice("--threads", {"keep", "sum"}, Threads,
                   "By default one run's threads are kept,\n"
                   "and those of several are summed");
    options.flag("--ranks", AsRanks,
                 "Take each run as a rank, for `bough ranks`");
    Sources.declare(options);
  }

  bool keepsThreads() const {
    return Threads.empty() ? Sources.isOneRun() : Threads == "keep";
  }

  Profile readRanks() const {
    Profile sum = views::sumRanks(Sources.pathsOfRanks(), Sources.selection());
    printWarnings(sum.metadata());
    return sum;
  }

  int run() override {
    Output.check();
    if (AsRanks && Threads == "keep")
      throw Error("--ranks sums threads, and so excludes --threads keep");
    Output.store(AsRanks ? readRanks() : Sources.read(keepsThreads()));
    return Done;
  }

  Destination Output;
  std::string Threads;
  bool AsRanks = false;
  Inputs Sources{SystemFrames::Show};
};

const Register<Merge> Entry(
    {Topic::Converting, "merge", "Sum any inputs into one stored profile",
     R"(The order of the inputs makes no difference. With threads summed, memory follows
the size of the result and not the number of inputs. A sum of MPI ranks keeps
each context's least and greatest value, which `bough ranks` shows.

  bough merge bough.out -o tests.bough
  bough merge bough.out -o then.bough                    snapshot a live server
  bough merge bough.out --since then.bough -o since.bough)"});

} // namespace
} // namespace bough::cli
