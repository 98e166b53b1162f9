// Adds an input format: a log of events, which becomes a stored profile.
//
//   event-log
//   0 enter main
//   40 exit
//
// The reader gets decompression, UTF-16, file names and line numbers in its
// errors, and summing with inputs of other formats, for nothing.

#include <bough/IO.h>
#include <bough/Stream.h>

#include <iostream>
#include <sstream>

static bough::Profile readEventLog(bough::Source &source) {
  bough::Builder builder;
  bough::Stream stream(builder,
                       {.clock = builder.metric(bough::metrics::Wall)});
  std::string_view line;
  source.readLine(line); // The heading.
  while (source.readLine(line)) {
    std::istringstream words{std::string(line)};
    bough::Value nanos = 0;
    std::string event, function;
    words >> nanos >> event >> function;
    if (event == "enter")
      stream.enter(builder.function(function), nanos);
    else if (event == "exit")
      stream.exit(nanos);
    else
      source.skipLine();
  }
  return std::move(builder).finish();
}

int main(int argc, char **argv) try {
  if (argc < 3)
    throw bough::Error("usage: custom-format OUTPUT INPUT...");
  std::vector<bough::Reader> readers = bough::builtInReaders();
  readers.insert(readers.begin(), {"event-log",
                                   [](std::string_view head) {
                                     return head.starts_with("event-log");
                                   },
                                   readEventLog});
  std::vector<std::string> inputs(argv + 2, argv + argc);
  bough::save(bough::load(inputs, {.readers = readers}), argv[1]);
} catch (const std::exception &error) {
  std::cerr << "error: " << error.what() << '\n';
  return 2;
}
