// Corrects misspelt words by comparing each with a whole dictionary.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Longest = 15, Known = 4000, Typed = 1500 };

static char dictionary[Known][Longest + 1];

static char randomLetter(void) { return (char)('a' + rand() % 26); }

static void invent(char *word) {
  const int length = 4 + rand() % (Longest - 3);
  for (int index = 0; index < length; ++index)
    word[index] = randomLetter();
}

static int least(int left, int right) { return left < right ? left : right; }

/// The fewest changes of one letter that turn one word into another.
static int editDistance(const char *from, const char *to) {
  const int length = (int)strlen(to);
  int row[Longest + 1];
  for (int column = 0; column <= length; ++column)
    row[column] = column;
  for (; *from; ++from) {
    int diagonal = row[0]++;
    for (int column = 1; column <= length; ++column) {
      const int replaced = diagonal + (*from != to[column - 1]);
      diagonal = row[column];
      row[column] = least(replaced, least(row[column - 1], diagonal) + 1);
    }
  }
  return row[length];
}

static int nearestWord(const char *typed) {
  int nearest = 0, shortest = Longest + 1;
  for (int word = 0; word < Known; ++word) {
    const int distance = editDistance(typed, dictionary[word]);
    if (distance < shortest) {
      nearest = word;
      shortest = distance;
    }
  }
  return nearest;
}

int main(void) {
  for (int word = 0; word < Known; ++word)
    invent(dictionary[word]);
  int corrected = 0;
  for (int meant = 0; meant < Typed; ++meant) {
    char typed[Longest + 1];
    memcpy(typed, dictionary[meant], sizeof typed);
    typed[rand() % 4] = randomLetter();
    corrected += nearestWord(typed) == meant;
  }
  printf("corrected %d of %d words\n", corrected, Typed);
  return 0;
}
