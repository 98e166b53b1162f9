// The writers of other tools' formats. io/FormatTable.cpp lists them.

#ifndef BOUGH_EXPORT_WRITERS_H
#define BOUGH_EXPORT_WRITERS_H

#include "bough/Format.h"

namespace bough {

void writeCallgrind(const Profile &, const WriteOptions &, std::ostream &);
void writeChrome(const Profile &, const WriteOptions &, std::ostream &);
void writeCsv(const Profile &, const WriteOptions &, std::ostream &);
void writeDot(const Profile &, const WriteOptions &, std::ostream &);
void writeFlameGraph(const Profile &, const WriteOptions &, std::ostream &);
void writeFolded(const Profile &, const WriteOptions &, std::ostream &);
void writePerun(const Profile &, const WriteOptions &, std::ostream &);
void writePprof(const Profile &, const WriteOptions &, std::ostream &);
void writeSpeedscope(const Profile &, const WriteOptions &, std::ostream &);

} // namespace bough

#endif
