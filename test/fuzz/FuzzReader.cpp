// Feeds the reader that $BOUGH_FUZZ_FORMAT names. Any input may be refused with
// an Error; one that is accepted must be a profile that the library can use.

#include "bough/CallGraph.h"
#include "bough/Check.h"
#include "bough/Filter.h"
#include "bough/IO.h"
#include "bough/Names.h"
#include "bough/Prune.h"
#include "formats/Sections.h"
#include "formats/Stored.h"
#include "import/PerunMetadata.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <sstream>

using namespace bough;

extern "C" std::size_t LLVMFuzzerMutate(char *data, std::size_t size,
                                        std::size_t capacity);

/// The readers of profiles, and of the files that only go with one.
static std::vector<Reader> allReaders() {
  std::vector<Reader> readers = builtInReaders();
  readers.push_back({"perun-metadata", [](std::string_view) { return true; },
                     [](Source &source) {
                       PerunMetadata::read(source);
                       return Profile();
                     }});
  return readers;
}

static const Reader &chosenReader() {
  static const Reader chosen = [] {
    const char *name = std::getenv("BOUGH_FUZZ_FORMAT");
    for (const Reader &reader : allReaders())
      if (name && reader.name == name)
        return reader;
    std::cerr << "set BOUGH_FUZZ_FORMAT to the name of a reader\n";
    std::exit(2);
  }();
  return chosen;
}

static void checkRoundTrip(const Profile &profile) {
  std::ostringstream stored;
  writeStored(profile, {}, stored);
  Source source = Source::fromBytes("stored", stored.view());
  if (readStored(source) != profile)
    std::abort();
}

static void analyze(const Profile &profile) {
  displayNames(profile);
  Profile collapsed =
      filter(profile, {.system = SystemFrames::CollapseKeepingCounts});
  MetricId metric = profile.defaultMetric();
  if (!metric)
    return;
  CallGraph(profile, metric).criticalPath();
  Diff diff(prune(profile, {.maxNodes = 3}), collapsed);
  diff.causes({diff.defaultMetric().name});
  check(diff, exactMetrics(diff));
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  Profile profile;
  try {
    Source source = Source::fromBytes("input", {data, size});
    profile = read(source, {&chosenReader(), 1});
  } catch (const Error &) {
    return 0;
  }
  checkRoundTrip(profile);
  try {
    analyze(profile);
  } catch (const Error &) {
    return 0; // A sum may overflow.
  }
  return 0;
}

/// Hardly any change to a stored profile gets past its checksum, so this one is
/// made to the payload, which is then sealed again.
static std::size_t mutatePayload(char *data, std::size_t size,
                                 std::size_t capacity) {
  std::string payload;
  try {
    payload = unseal({data, size});
  } catch (const Error &) {
    return LLVMFuzzerMutate(data, size, capacity);
  }
  std::size_t length = payload.size();
  payload.resize(length + 64);
  payload.resize(LLVMFuzzerMutate(payload.data(), length, payload.size()));
  return seal(payload).copy(data, capacity);
}

/// A recording is mostly unused room, and its offsets survive no insertion.
static void mutateUsedWord(std::span<char> bytes, unsigned seed) {
  constexpr std::size_t width = 8;
  std::vector<char *> used;
  for (std::size_t at = 0; at + width <= bytes.size(); at += width)
    if (std::ranges::any_of(bytes.subspan(at, width), std::identity()))
      used.push_back(&bytes[at]);
  if (!used.empty())
    LLVMFuzzerMutate(used[seed % used.size()], width, width);
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char *data, std::size_t size,
                                               std::size_t capacity,
                                               unsigned seed) {
  if (seed % 8 != 0 && chosenReader().name == "bough")
    return mutatePayload(data, size, capacity);
  if (seed % 8 != 0 && chosenReader().name == "recording") {
    mutateUsedWord({data, size}, seed / 8);
    return size;
  }
  return LLVMFuzzerMutate(data, size, capacity);
}
