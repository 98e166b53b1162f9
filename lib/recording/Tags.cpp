#include "recording/Tags.h"

#include "bough/Error.h"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>
#include <utility>

namespace bough::recording {

/// The parser has checked that all of a block's words lie in the file.
static uint64_t wordAt(const Image &image, const ImageBlock &block,
                       int64_t distance) {
  uint64_t word;
  std::memcpy(&word, image.bytes.data() + block.keyOffset + distance,
              sizeof word);
  return word;
}

/// `None` if the host is newer than what was read of a live recording.
static uint32_t hostOf(const Image &image, const ImageBlock &share) {
  const uint64_t offset = wordAt(image, share, 0) - 1;
  const auto found = std::ranges::lower_bound(
      image.blocksByOffset, offset, {},
      [](const auto &entry) { return uint64_t{entry.first}; });
  if (found == image.blocksByOffset.end() || found->first != offset)
    return None;
  const ImageBlock &host = image.blocks[found->second];
  if (host.function != share.function || host.flags & abi::Share)
    throw Error(
        "the recording is corrupt: a tag's block does not fit its host");
  return found->second;
}

void settleShares(Image &image) {
  std::map<uint32_t, std::vector<ImageBlock *>> sharesByHost;
  for (ImageBlock &block : image.blocks) {
    if (!(block.flags & abi::Share))
      continue;
    // A share gets only what was counted outside pauses, so it needs no shadow.
    block.settled = image.settledCounts.size();
    for (uint32_t index = 0;
         index < image.functions[block.function].counterCount; ++index)
      image.settledCounts.push_back(
          wordAt(image, block, abi::counterOffset(index)));
    if (const uint32_t host = hostOf(image, block); host != None)
      sharesByHost[host].push_back(&block);
  }

  for (const auto &[index, shares] : sharesByHost) {
    ImageBlock &host = image.blocks[index];
    const auto open = std::ranges::find_if(shares, [](const ImageBlock *share) {
      return share->flags & abi::OpenShare;
    });
    const size_t start = image.settledCounts.size();
    for (uint32_t counter = 0;
         counter < image.functions[host.function].counterCount; ++counter) {
      uint64_t rest = image.counter(host, counter);
      for (const ImageBlock *share : shares)
        rest -= std::min(rest, image.counter(*share, counter));
      if (open != shares.end())
        image.settledCounts[(*open)->settled + counter] +=
            std::exchange(rest, 0);
      image.settledCounts.push_back(rest);
    }
    host.settled = start;
  }
}

std::string_view nameOfTag(const Image &image, uint32_t number) {
  const auto found = image.tags.find(number);
  return found == image.tags.end() ? "(other)" : found->second;
}

void warnOfTags(const Process &process, std::set<std::string> &warnings) {
  if (process.has(abi::TooManyTags))
    warnings.insert(fmt::format("a process used more than {} tags; the later "
                                "ones are summed as the tag \"(other)\"",
                                abi::MaxTags));
  if (process.has(abi::TagsLost))
    warnings.insert(
        "the recording had no room to keep tags apart, so some work "
        "is under the wrong tag; the sums over all tags are exact");
}

} // namespace bough::recording
