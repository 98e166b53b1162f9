#include "io/Formats.h"

#include "recording/Recording.h"

namespace bough {

static Profile readOneRecording(Source &source) {
  return readRecording(source.readAll(), source.name());
}

const std::vector<Reader> &builtInReaders() {
  // The looser a format, the later it is asked.
  static const std::vector<Reader> Readers = {
      {"bough", isStored, readStored},
      {"recording", isRecording, readOneRecording},
      {"folded", isFolded, readFolded},
  };
  return Readers;
}

const std::vector<Writer> &builtInWriters() {
  static const std::vector<Writer> Writers = {
      {"bough", ".bough", writeStored},
      {"dot", ".dot", writeDot},
      {"folded", ".folded", writeFolded},
  };
  return Writers;
}

} // namespace bough
