#ifndef BOUGH_IMPORT_UNREAD_H
#define BOUGH_IMPORT_UNREAD_H

#include <string>
#include <string_view>

namespace bough {

/// If `head` begins a file that people take for a profile and that no reader
/// reads: what it is, and what to do instead. Otherwise nothing. `isWhole` says
/// that no more follows.
std::string explainUnread(std::string_view head, bool isWhole);

} // namespace bough

#endif
