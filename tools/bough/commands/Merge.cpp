#include "Reading.h"
#include "Storing.h"

namespace bough::cli {
namespace {

class Merge : public Command {
  void declare(Options &options) override {
    Output.declare(options);
    options.choice("--threads", {"keep", "sum"}, Threads,
                   "By default one run's threads are kept,\n"
                   "and those of several are summed");
    Sources.declare(options);
  }

  int run() override {
    Output.check();
    Output.store(
        Sources.read(Threads.empty() ? Sources.isOneRun() : Threads == "keep"));
    return Done;
  }

  Destination Output;
  std::string Threads;
  Inputs Sources{SystemFrames::Show};
};

const Register<Merge> Entry(
    {Topic::Converting, "merge", "Sum any inputs into one stored profile",
     R"(The order of the inputs makes no difference. With threads summed, memory follows
the size of the result and not the number of inputs.

  bough merge bough.out -o tests.bough
  bough merge bough.out -o then.bough                    snapshot a live server
  bough merge bough.out --since then.bough -o since.bough)"});

} // namespace
} // namespace bough::cli
