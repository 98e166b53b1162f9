// The functions behind the rows of the format table in Formats.cpp.

#ifndef BOUGH_IO_FORMATS_H
#define BOUGH_IO_FORMATS_H

#include "bough/IO.h"

namespace bough {

bool isStored(std::string_view head);
Profile readStored(Source &source);
void writeStored(const Profile &, const WriteOptions &, std::ostream &);

bool isFolded(std::string_view head);
Profile readFolded(Source &source);
void writeFolded(const Profile &, const WriteOptions &, std::ostream &);

bool isCallgrind(std::string_view head);
Profile readCallgrind(Source &source);
void writeCallgrind(const Profile &, const WriteOptions &, std::ostream &);
/// The `desc:` of a callgrind file whose `calls=` lines are not counts.
inline constexpr std::string_view UncountedCalls = "Calls: not counted";

bool isChromeTrace(std::string_view head);
Profile readChromeTrace(Source &source);
void writeChrome(const Profile &, const WriteOptions &, std::ostream &);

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
void writePerun(const Profile &, const WriteOptions &, std::ostream &);

bool isPerunPin(std::string_view head);
Profile readPerunPin(Source &source);

bool isPerunSystemTap(std::string_view head);
Profile readPerunSystemTap(Source &source);

bool isPprof(std::string_view head);
Profile readPprof(Source &source);
void writePprof(const Profile &, const WriteOptions &, std::ostream &);

bool isSpeedscope(std::string_view head);
Profile readSpeedscope(Source &source);
void writeSpeedscope(const Profile &, const WriteOptions &, std::ostream &);

void writeCsv(const Profile &, const WriteOptions &, std::ostream &);

void writeDot(const Profile &, const WriteOptions &, std::ostream &);
void writeFlameGraph(const Profile &, const WriteOptions &, std::ostream &);

} // namespace bough

#endif
