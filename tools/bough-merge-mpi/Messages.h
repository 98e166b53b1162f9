// What the processes of a merge tell each other.

#ifndef BOUGH_TOOLS_MESSAGES_H
#define BOUGH_TOOLS_MESSAGES_H

#include "bough/Profile.h"

namespace bough::mpi {

/// The first input that can be read. All others must be summable with it, so
/// that a misfit is named where it is read.
struct Reference {
  std::string name;
  Profile profile;
};

/// The inputs of one process, each as its files.
using Share = std::vector<std::vector<std::string>>;

/// What some processes have made of their shares.
struct Outcome {
  std::string sum; ///< As RankSum packs it.
  /// For each bad input, a message that names it.
  std::vector<std::string> rejections;
  /// Why there can be no result, whatever becomes of bad inputs.
  std::string failure;
};

template <typename Message>
std::string encode(const Message &message);
template <typename Message>
Message decode(const std::string &bytes);

} // namespace bough::mpi

#endif
