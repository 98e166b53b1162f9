// The readers of other tools' formats. io/FormatTable.cpp lists them.

#ifndef BOUGH_IMPORT_READERS_H
#define BOUGH_IMPORT_READERS_H

#include "bough/Format.h"

namespace bough {

bool isFolded(std::string_view head);
Profile readFolded(Source &source);

bool isCallgrind(std::string_view head);
Profile readCallgrind(Source &source);

bool isChromeTrace(std::string_view head);
Profile readChromeTrace(Source &source);

bool isCpuProfile(std::string_view head);
Profile readCpuProfile(Source &source);

bool isJfr(std::string_view head);
Profile readJfr(Source &source);

bool isJfrJson(std::string_view head);
Profile readJfrJson(Source &source);

bool isPerfData(std::string_view head);
Profile readPerfData(Source &source);

bool isPerfScript(std::string_view head);
Profile readPerfScript(Source &source);

bool isPerun(std::string_view head);
Profile readPerun(Source &source);

// For these two, an empty `metadata` means the file beside the trace.
bool isPerunPin(std::string_view head);
Profile readPerunPin(Source &source, const std::string &metadata);

bool isPerunSystemTap(std::string_view head);
Profile readPerunSystemTap(Source &source, const std::string &metadata);

bool isPprof(std::string_view head);
Profile readPprof(Source &source);

bool isSpeedscope(std::string_view head);
Profile readSpeedscope(Source &source);

} // namespace bough

#endif
