#ifndef BOUGH_RECORDING_SAMPLES_H
#define BOUGH_RECORDING_SAMPLES_H

#include "recording/CallSites.h"
#include "recording/Unseen.h"
#include "symbolize/Symbolizer.h"

namespace bough::recording {

/// Charges each sample to a context and a location. CPU time that no sample
/// covers goes to `[unattributed]`. The samples that fell outside instrumented
/// code are also passed to `unseen`.
void addTime(const Image &image, SourceTree &tree, Symbolizer &symbolizer,
             Libraries &libraries, CallSites &sites, Builder &builder,
             Unseen &unseen);

/// Adds to the properties of the process's run how often it was sampled.
void describeSampling(const Process &process, Properties &properties,
                      std::set<std::string> &warnings);

} // namespace bough::recording

#endif
