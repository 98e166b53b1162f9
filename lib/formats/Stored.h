// Bough's own format, which docs/stored-format.md defines.

#ifndef BOUGH_FORMATS_STORED_H
#define BOUGH_FORMATS_STORED_H

#include "bough/Format.h"

namespace bough {

bool isStored(std::string_view head);
Profile readStored(Source &source);
void writeStored(const Profile &, const WriteOptions &, std::ostream &);
/// `compression` is as for seal().
void writeStoredAtLevel(const Profile &, int compression, std::ostream &);

} // namespace bough

#endif
