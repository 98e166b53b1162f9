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

void writeDot(const Profile &, const WriteOptions &, std::ostream &);

} // namespace bough

#endif
