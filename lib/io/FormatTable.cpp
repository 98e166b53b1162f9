#include "bough/IO.h"
#include "export/Writers.h"
#include "formats/Stored.h"
#include "import/Readers.h"
#include "io/Inputs.h"
#include "recording/Recording.h"

namespace bough {

static Profile readOneRecording(Source &source) {
  return readRecording(source.readAll(), source.name());
}

std::vector<Reader> readersWithTraceMetadata(const std::string &path) {
  auto withMetadata = [&](auto read) {
    return [read, path](Source &source) { return read(source, path); };
  };
  // The looser a format, the later it is asked.
  return {
      {"bough", isStored, readStored},
      {"recording", isRecording, readOneRecording},
      {"perf-data", isPerfData, readPerfData},
      {"jfr", isJfr, readJfr},
      {"chrome-trace", isChromeTrace, readChromeTrace},
      {"speedscope", isSpeedscope, readSpeedscope},
      {"jfr-json", isJfrJson, readJfrJson},
      {"perun", isPerun, readPerun},
      {"cpuprofile", isCpuProfile, readCpuProfile},
      {"pprof", isPprof, readPprof},
      {"callgrind", isCallgrind, readCallgrind},
      {"perun-systemtap", isPerunSystemTap, withMetadata(readPerunSystemTap)},
      {"perun-pin", isPerunPin, withMetadata(readPerunPin)},
      {"perf-script", isPerfScript, readPerfScript},
      {"folded", isFolded, readFolded},
  };
}

const std::vector<Reader> &builtInReaders() {
  static const std::vector<Reader> readers = readersWithTraceMetadata("");
  return readers;
}

const std::vector<Writer> &builtInWriters() {
  static const std::vector<Writer> writers = {
      {"bough", ".bough", writeStored},
      {"callgrind", ".callgrind", writeCallgrind},
      {"chrome", ".trace.json", writeChrome},
      {"csv", ".csv", writeCsv},
      {"dot", ".dot", writeDot},
      {"folded", ".folded", writeFolded},
      {"perun", ".perf", writePerun},
      {"pprof", ".pb.gz", writePprof},
      {"speedscope", ".speedscope.json", writeSpeedscope},
      {"svg", ".svg", writeFlameGraph},
  };
  return writers;
}

} // namespace bough
