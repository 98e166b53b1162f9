// Made-up text, and the pieces of compressors to run on it.

#pragma once

#include "random.h"
#include "team.h"

typedef unsigned char Byte;

/// Words from a vocabulary in which some are far more common than others.
static inline void fillText(Byte *text, int length, unsigned seed) {
  for (int i = 0; i < length;) {
    unsigned word = below(&seed, 1 + below(&seed, 200));
    for (int letters = 2 + word % 6; letters && i < length; --letters)
      text[i++] = 'a' + below(&word, 26);
    if (i < length)
      text[i++] = below(&seed, 9) ? ' ' : '\n';
  }
}

static inline unsigned hashBytes(unsigned hash, const Byte *bytes, int length) {
  FOR (i, length)
    hash = (hash ^ bytes[i]) * 16777619;
  return hash;
}

/// LZ77 on ASCII text. Matches may reach `history` bytes back from `text`.
/// Returns the packed length, which is at most `length`.
static inline int packMatches(Byte *out, const Byte *text, int length,
                              int history) {
  unsigned short latest[1024] = {0};
  const Byte *base = text - history;
  const int end = history + length;
  int used = 0;
  for (int i = 0; i < end;) {
    int match = 0, from = 0;
    if (i + 4 <= end) {
      unsigned short *slot = &latest[hashBytes(0, base + i, 4) % 1024];
      from = *slot, *slot = i;
      while (i >= history && from < i && match < 127 && i + match < end &&
             base[from + match] == base[i + match])
        ++match;
    }
    if (match >= 4)
      out[used++] = 128 | match, out[used++] = (i - from) >> 8,
      out[used++] = i - from;
    else if (i >= history)
      out[used++] = base[i];
    i += match >= 4 ? match : 1;
  }
  return used;
}

/// Replaces each byte, in place, by its rank among those last seen.
static inline void moveToFront(Byte *bytes, int length) {
  Byte recent[256];
  FOR (i, 256)
    recent[i] = i;
  FOR (i, length) {
    int rank = 0;
    for (Byte carried = bytes[i];; ++rank) {
      EXCHANGE(carried, recent[rank]);
      if (carried == bytes[i])
        break;
    }
    bytes[i] = rank;
  }
}
