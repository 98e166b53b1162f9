#ifndef BOUGH_IMPORT_UNREAD_H
#define BOUGH_IMPORT_UNREAD_H

#include <string>
#include <string_view>

namespace bough {

/// Recognizes files that people take for profiles but that no reader reads.
/// Returns a message that says what the file is and what to do instead, or
/// nothing for any other file. `isWhole` says that `head` is the whole file.
std::string explainUnread(std::string_view head, bool isWhole);

} // namespace bough

#endif
