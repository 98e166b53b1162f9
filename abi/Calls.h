// What a descriptor says about the calls that its function makes: the line that
// each is written on and, where the callee is in another object file, its name
// and how often it was called.
//
// The table of calls follows all the descriptor's other tables. It is a
// `CallTable`, then unsigned LEB128 numbers padded to a multiple of 4 bytes,
// and then a `Relative<char>` for each text. In a recording the texts
// themselves follow, each ended by a NUL. The numbers are:
//
//   for each node but 0:  line
//   for each site:        line, name; and if there is a name,
//                         the number of terms, and counter and weight of each
//
// A line is twice its number, or 0 if that is not known. If it is not in the
// file of the calling frame, 1 is added and the name of its file follows. A
// name is the index of a text plus 1, or 0 for none. A weight is twice its
// magnitude, plus 1 if it is negative. The site's calls are the sum of
// `weight * counter`.

#ifndef BOUGH_ABI_CALLS_H
#define BOUGH_ABI_CALLS_H

#include <cstdint>

namespace bough::abi {

struct CallTable {
  uint32_t textCount;
};

/// The reader takes a callee that never got a block for a function of a
/// library. That would be wrong for a function that Bough compiled but was told
/// to leave out, and for an alias of an instrumented one. So each object file
/// lists those in an ELF note, hashed as in `Descriptor::symbol`.
constexpr char NoteSection[] = ".note.bough";
constexpr char NoteName[] = "Bough";
constexpr uint32_t OwnSymbolsNote = 1;

} // namespace bough::abi

#endif
