#include "Reading.h"
#include "bough/IO.h"
#include "support/Git.h"
#include "transform/Tags.h"

#include <algorithm>
#include <unistd.h>

namespace bough::cli {
namespace {

class Export : public Command {
  void declare(Options &options) override {
    std::vector<std::string> formats;
    for (const Writer &writer : builtInWriters())
      formats.push_back(writer.name);
    options.choice("-f,--format", formats, Format,
                   "Default: told by the extension of -o");
    options.text("-o,--output", "FILE", Output, "Default: standard output");
    Sources.declare(options);
  }

  const Writer &writer() const {
    for (const Writer &writer : builtInWriters())
      if (Format.empty() ? Output.ends_with(writer.extension)
                         : Format == writer.name)
        return writer;
    throw Error(
        "name a format with --format; `bough export --help` lists them");
  }

  int run() override {
    const Writer &chosen = writer();
    if ((chosen.name == "bough" || chosen.name == "pprof") && Output == "-" &&
        isatty(STDOUT_FILENO))
      throw Error("this format is binary; name a file with -o");
    Profile profile = Sources.read(/*keepThreads=*/true);
    if (!Sources.selection().needsTags())
      profile = sumTags(profile);
    // Perun refuses a profile that names no commit.
    for (Run &run : profile.metadata().runs)
      if (chosen.name == "perun" && run.commit.empty())
        run.commit = currentCommit();
    WriteOptions options;
    if (!Sources.selection().metric.empty())
      options.metric = Sources.selection().metricIn(profile);
    replaceFile(Output, [&](std::ostream &out) {
      chosen.write(profile, options, out);
    });
    return Done;
  }

  std::string Format, Output = "-";
  Inputs Sources{SystemFrames::Show};
};

const Register<Export> Entry({Topic::Converting, "export",
                              "Write a profile in another tool's format",
                              R"(Everything is kept unless a filter is given.

  bough export --format folded --metric calls
  bough export -o flame.svg
  bough export --split thread -o app.folded app.bough)"});

} // namespace
} // namespace bough::cli
