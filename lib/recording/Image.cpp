#include "recording/Image.h"

#include "abi/Checksum.h"
#include "abi/Measures.h"
#include "bough/Error.h"
#include "recording/Bytes.h"
#include "recording/FunctionTables.h"
#include "recording/Tags.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <optional>
#include <tsl/robin_map.h>
#include <zlib.h>

namespace bough::recording {
namespace {

using namespace checked;

/// Maps the offsets of one kind of record to their indexes.
class Offsets {
public:
  void add(uint64_t offset) { indexes.emplace(offset / 8, indexes.size()); }

  uint32_t indexOf(uint32_t offset) const {
    const auto found = indexes.find(offset / 8);
    require(found != indexes.end(), "a record refers to one that is not there");
    return found->second;
  }
  uint32_t indexOrNone(uint32_t offset) const {
    return offset ? indexOf(offset) : None;
  }

private:
  struct Hash {
    size_t operator()(uint64_t key) const {
      return key * 0x9e3779b97f4a7c15 >> 24;
    }
  };
  tsl::robin_map<uint64_t, uint32_t, Hash> indexes;
};

/// Returns the position of the slot at `offset` in `block`, if it has one
/// there. `index` is the number that the result gives to the block.
std::optional<Position> positionIn(const Image &image, const ImageBlock &block,
                                   uint32_t index, uint32_t offset) {
  const auto &sites = image.functions[block.function].sites;
  const uint32_t slot = (offset - block.keyOffset) / 8 - 1;
  if (slot >= sites.size())
    return std::nullopt;
  return Position{index, sites[slot].node, slot};
}

Process::Checksum verifySeal(std::string_view bytes, bool hasEnded) {
  using enum Process::Checksum;
  constexpr size_t End = abi::SealOffset + sizeof(abi::SealRecord);
  if (bytes.size() < End)
    return None;
  auto seal = read<abi::SealRecord>(bytes, abi::SealOffset);
  const uint64_t expected = std::exchange(seal.checksum, 0);
  if (seal.record.kind != abi::SealRecord::Kind)
    return None;
  if (!expected)
    return hasEnded ? Withdrawn : None;
  abi::Checksum checksum;
  checksum.add(bytes.data(), abi::SealOffset);
  checksum.add(&seal, sizeof seal);
  checksum.add(bytes.data() + End, (bytes.size() - End) / 8 * 8);
  return checksum.value() == expected ? Holds : Fails;
}

class Parser {
public:
  explicit Parser(std::string_view bytes) {
    image.process = parseProcess(bytes);
    const uint64_t used = image.process.header.usedBytes;
    if (used > bytes.size())
      throw Error(
          fmt::format("the recording is truncated: it has {} of {} bytes",
                      bytes.size(), used));
    require(used >= sizeof(abi::RecordingHeader) && used <= UINT32_MAX,
            "its size is impossible");
    image.bytes = bytes.substr(0, used);
    image.process.checksum =
        verifySeal(image.bytes, image.process.has(abi::Ended));
  }

  Image parse() && {
    // Blocks and samples fill room that was set aside earlier, so they may
    // refer to records that come after them.
    std::vector<std::string_view> chunks, sampleRecords, measures, recursions;
    for (uint64_t offset = sizeof(abi::RecordingHeader);
         offset < image.bytes.size();) {
      const std::string_view record = recordAt(image.bytes, offset);
      switch (read<abi::Record>(record).kind) {
      case abi::RecordKind::None:
      case abi::RecordKind::Block:
        corrupt("a record is of no kind that can stand there");
      case abi::RecordKind::Module:
        addModule(record);
        break;
      case abi::RecordKind::Names:
        addNames(record);
        break;
      case abi::RecordKind::Frame:
        addFrame(record);
        break;
      case abi::RecordKind::Function:
        addFunction(record);
        break;
      case abi::RecordKind::OwnSymbols:
        addOwnSymbols(record);
        break;
      case abi::RecordKind::Tag:
        addTag(record);
        break;
      case abi::RecordKind::Thread:
        threads.add(offset);
        image.threads.push_back(read<abi::ThreadRecord>(record));
        break;
      case abi::RecordKind::Chunk:
        chunks.push_back(record);
        break;
      case abi::RecordKind::Samples:
      case abi::RecordKind::Stacks:
        sampleRecords.push_back(record);
        break;
      case abi::RecordKind::Recursion:
        recursions.push_back(record);
        break;
      default:
        if (abi::isMeasure(read<abi::Record>(record).kind))
          measures.push_back(record);
      }
      offset += record.size();
    }
    for (const std::string_view chunk : chunks)
      addBlocks(chunk);
    linkBlocks();
    for (const Unlinked &entry : unlinked)
      image.blocksByOffset.emplace_back(entry.block.keyOffset, entry.index);
    for (const std::string_view record : sampleRecords)
      addSamples(record);
    for (const std::string_view record : measures)
      addMeasure(record);
    for (const std::string_view record : recursions)
      addRecursion(read<abi::RecursionRecord>(record));
    settleShares(image);
    return std::move(image);
  }

private:
  uint64_t offsetOf(std::string_view record) const {
    return record.data() - image.bytes.data();
  }

  /// Whether `offset` lies beyond what was read. That is no corruption, since a
  /// process that still runs adds to the file while it is being read. Its other
  /// threads may do so even after it has begun to exit.
  bool isTooNew(uint32_t offset) const { return offset >= image.bytes.size(); }

  void addModule(std::string_view record) {
    const auto module = read<abi::ModuleRecord>(record);
    require(module.buildIdBytes <= sizeof module.buildId,
            "a build ID is too long");
    const uint32_t offset = offsetOf(record);
    modules.add(offset);
    record.remove_prefix(sizeof module);
    image.modules.push_back(
        {{std::string(takeText(record)),
          fmt::format("{:02x}",
                      fmt::join(module.buildId,
                                module.buildId + module.buildIdBytes, "")),
          module.fileBytes, module.modifiedNanos},
         offset});
  }

  void addNames(std::string_view record) {
    constexpr uint64_t MostZlibGain = 1032;
    const abi::NameList list = read<abi::NamesRecord>(record).list;
    lists.add(offsetOf(record));
    record.remove_prefix(sizeof(abi::NamesRecord));
    constexpr std::string_view Broken = "a list of names cannot be unpacked";
    require(list.packedBytes <= record.size() &&
                list.plainBytes <= MostZlibGain * list.packedBytes,
            Broken);
    std::vector<char> &text = image.unpackedNames.emplace_back(list.plainBytes);
    uLongf bytes = text.size();
    require(uncompress(reinterpret_cast<Bytef *>(text.data()), &bytes,
                       reinterpret_cast<const Bytef *>(record.data()),
                       list.packedBytes) == Z_OK,
            Broken);
    std::vector<std::string_view> &names = namesByList.emplace_back();
    for (std::string_view rest(text.data(), bytes); !rest.empty();)
      names.push_back(takeText(rest));
  }

  std::string_view takeName(std::string_view &record,
                            abi::FrameInfo &info) const {
    if (!(info.flags & abi::ListedName))
      return takeText(record);
    const auto &names =
        namesByList[lists.indexOf(take<uint32_t>(record, 1)[0])];
    require(info.scope < names.size(), "a name is not in its list");
    return names[std::exchange(info.scope, 0)];
  }

  void addFrame(std::string_view record) {
    auto frame = read<abi::FrameRecord>(record);
    require(frame.info.kind <= abi::FrameKind::Line,
            "a frame is of no known kind");
    frames.add(offsetOf(record));
    record.remove_prefix(sizeof frame);
    const std::string_view name = takeName(record, frame.info);
    image.frames.push_back({name, takeText(record), frame.info});
  }

  void addTag(std::string_view record) {
    const uint64_t number = read<abi::TagRecord>(record).number;
    record.remove_prefix(sizeof(abi::TagRecord));
    image.tags[number] = takeText(record);
  }

  void addOwnSymbols(std::string_view record) {
    record.remove_prefix(sizeof(abi::OwnSymbolsRecord));
    for (const uint32_t symbol :
         take<uint32_t>(record, record.size() / sizeof(uint32_t)))
      image.ownSymbols.insert(symbol);
  }

  bool isLine(const ImageFunction &function, uint32_t node) const {
    return node && image.frames[function.nodes[node].frame].info.kind ==
                       abi::FrameKind::Line;
  }

  void addFunction(std::string_view record) {
    const auto head = read<abi::FunctionRecord>(record);
    const abi::Descriptor &descriptor = head.descriptor;
    functions.add(offsetOf(record));
    record.remove_prefix(sizeof head);
    ImageFunction function{modules.indexOrNone(head.module),
                           head.address,
                           descriptor.mode,
                           descriptor.ownNode,
                           descriptor.counterCount,
                           take<abi::Node>(record, descriptor.nodeCount),
                           take<abi::Site>(record, descriptor.siteCount),
                           take<abi::Term>(record, descriptor.termCount)};
    constexpr std::string_view Broken =
        "a function's tables do not fit together";
    require(function.ownNode < function.nodes.size() &&
                (!function.ownNode || !function.nodes[function.ownNode].parent),
            Broken);
    for (uint32_t index = 1; index < function.nodes.size(); ++index) {
      abi::Node &node = function.nodes[index];
      node.frame = frames.indexOf(node.frame);
      ImageFrame &frame = image.frames[node.frame];
      require(node.parent < index &&
                  (node.parent || frame.info.kind == abi::FrameKind::Function),
              Broken);
      require(!isLine(function, node.parent), Broken);
      if (frame.module == None)
        frame.module = function.module;
    }
    for (const abi::Site &site : function.sites)
      require(site.node < function.nodes.size() && !isLine(function, site.node),
              Broken);
    for (const abi::Term &term : function.terms)
      require(term.node < function.nodes.size() &&
                  term.counter < function.counterCount &&
                  term.count <= abi::Count::Last,
              Broken);
    // A runtime from before the cost mode leaves the table out.
    if (function.mode == abi::Mode::Cost &&
        record.size() >= sizeof(abi::CostTable)) {
      function.costs = parseCosts(record, function);
      record.remove_prefix(read<abi::CostTable>(record).bytes);
    }
    parseCalls(record, image.frames, function);
    if (descriptor.symbol) // The frame of a benchmark's arguments has none.
      image.symbols.insert(descriptor.symbol);
    if (function.module != None)
      image.modules[function.module].instrumented = true;
    image.functions.push_back(std::move(function));
  }

  void addBlocks(std::string_view chunk) {
    const auto head = read<abi::ChunkRecord>(chunk);
    if (isTooNew(head.thread))
      return;
    const uint32_t thread = threads.indexOf(head.thread);
    for (uint64_t offset = sizeof(abi::ChunkRecord); offset < chunk.size();) {
      if (read<abi::Record>(chunk, offset).kind == abi::RecordKind::None)
        return;
      const std::string_view record = recordAt(chunk, offset);
      offset += record.size();
      const auto block = read<abi::BlockRecord>(record);
      require(block.record.kind == abi::BlockRecord::Kind &&
                  record.size() ==
                      block.keyOffset() + abi::slotOffset(block.slotCount),
              "a block has the wrong size");
      auto header = read<abi::BlockHeader>(
          record, block.keyOffset() - offsetof(abi::BlockHeader, key));
      if (!header.function || isTooNew(header.function) ||
          isTooNew(header.caller))
        continue;
      const uint32_t function = functions.indexOf(header.function);
      require(block.counterCount == image.functions[function].counterCount &&
                  block.slotCount == image.functions[function].sites.size(),
              "a block does not fit its function");
      if (isTooNew(header.shadow))
        header.shadow = 0;
      if (header.shadow) {
        const std::string_view shadow = recordAt(image.bytes, header.shadow);
        require(read<abi::Record>(shadow).kind == abi::ShadowRecord::Kind &&
                    shadow.size() == sizeof(abi::ShadowRecord) +
                                         uint64_t{8} * block.counterCount,
                "a block does not fit its shadow");
      }
      unlinked.push_back(
          {{function,
            thread,
            {},
            (header.flags & abi::Collapsed) != 0,
            static_cast<uint32_t>(offsetOf(record) + block.keyOffset()),
            header.shadow,
            header.flags},
           header.caller});
    }
  }

  /// The block, in file order, and the node that the slot at `offset` belongs
  /// to.
  std::optional<Position> findSlot(uint32_t offset) const {
    const auto after = std::ranges::lower_bound(
        unlinked, offset, {},
        [](const Unlinked &entry) { return entry.block.keyOffset; });
    if (after == unlinked.begin())
      return std::nullopt;
    return positionIn(image, after[-1].block, after - unlinked.begin() - 1,
                      offset);
  }

  /// Orders the blocks so that callers come before their callees. The file
  /// already has them so, unless a fiber has changed threads.
  void linkBlocks() {
    image.blocks.reserve(unlinked.size());
    std::vector<Unlinked *> pending;
    for (Unlinked &next : unlinked) {
      for (pending.assign(1, &next); !pending.empty();) {
        Unlinked &entry = *pending.back();
        require(pending.size() <= unlinked.size(), "a block is its own caller");
        if (entry.index == None && entry.callerOffset) {
          const auto caller = findSlot(entry.callerOffset);
          require(caller.has_value(), "a block has no caller");
          if (unlinked[caller->block].index == None) {
            pending.push_back(&unlinked[caller->block]);
            continue;
          }
          entry.block.caller = {unlinked[caller->block].index, caller->node,
                                caller->site};
        }
        if (entry.index == None) {
          entry.index = image.blocks.size();
          image.blocks.push_back(entry.block);
        }
        pending.pop_back();
      }
    }
  }

  void addSamples(std::string_view record) {
    const bool hasStacks =
        read<abi::Record>(record).kind == abi::StacksRecord::Kind;
    const size_t bytes =
        hasStacks ? sizeof(abi::StackEntry) : sizeof(abi::Sample);
    for (uint64_t offset = sizeof(abi::Record); offset + bytes <= record.size();
         offset += bytes)
      addStackEntry(hasStacks
                        ? read<abi::StackEntry>(record, offset)
                        : abi::StackEntry{read<abi::Sample>(record, offset), 0,
                                          abi::CallersMissing},
                    offsetOf(record) + offset);
  }

  void addStackEntry(const abi::StackEntry &entry, uint32_t offset) {
    const abi::Sample &sample = entry.sample;
    if (!sample.thread || isTooNew(sample.thread) || isTooNew(sample.module))
      return;
    uint32_t caller = None;
    if (entry.caller) {
      const auto found = stackCalls.find(entry.caller);
      // In a live recording, the caller's entry may have been written after
      // that part of the file was read.
      if (found == stackCalls.end())
        return;
      caller = found->second;
    }
    const uint32_t module = modules.indexOrNone(sample.module);
    if (!sample.count) {
      stackCalls[offset] = image.stackCalls.size();
      image.stackCalls.push_back({module, caller, sample.address});
      return;
    }
    // Likewise, the sample's block may be missing from what was read.
    if (const auto position = image.positionOf(sample.slot))
      image.samples.push_back({threads.indexOf(sample.thread), module,
                               *position, sample.count, sample.address,
                               sample.cpuNanos, caller, entry.flags});
  }

  void addMeasure(std::string_view record) {
    const auto header = read<abi::MeasureHeader>(record);
    if (const auto position = image.positionOf(header.slot))
      image.measures.push_back({header.record.kind,
                                threads.indexOf(header.thread), *position,
                                record});
  }

  void addRecursion(const abi::RecursionRecord &record) {
    if (const auto position = image.positionOf(record.slot);
        position && position->block != None)
      image.recursions.push_back({*position, frames.indexOf(record.frame)});
  }

  struct Unlinked {
    ImageBlock block;
    uint32_t callerOffset;
    uint32_t index = None; ///< In the image.
  };

  Image image;
  std::vector<std::vector<std::string_view>> namesByList;
  Offsets modules, lists, frames, functions, threads;
  std::vector<Unlinked> unlinked;
  std::map<uint32_t, uint32_t> stackCalls; ///< Indexes by offset.
};

} // namespace

Process parseProcess(std::string_view head) {
  // The magic is the last part of the header to be written.
  if (!head.starts_with(abi::RecordingMagic) &&
      head.substr(0, sizeof abi::RecordingHeader::magic)
              .find_first_not_of('\0') == std::string_view::npos)
    throw Error(
        "the recording is empty: its process ended before it could begin one");
  if (!head.starts_with(abi::RecordingMagic))
    throw Error("this is not a recording");
  if (head.size() < sizeof(abi::RecordingHeader))
    throw Error("the recording is truncated: it ends in its header");
  Process process{read<abi::RecordingHeader>(head)};
  if (process.header.version > abi::RecordingVersion)
    throw Error(
        fmt::format("the recording has format version {}, but this Bough "
                    "reads only up to {}; use a newer one",
                    process.header.version, abi::RecordingVersion));
  require(process.header.version != 0, "it has no version");

  for (uint64_t offset = sizeof process.header;
       offset + sizeof(abi::PropertyRecord) <= head.size();) {
    const auto property = read<abi::PropertyRecord>(head, offset);
    if (offset == abi::SealOffset &&
        property.record.kind == abi::SealRecord::Kind) {
      offset += sizeof(abi::SealRecord);
      continue;
    }
    if (property.record.kind != abi::PropertyRecord::Kind ||
        property.record.bytes > head.size() - offset)
      break;
    const std::string_view record = recordAt(head, offset);
    require(record.size() >= sizeof property, "a record is too short");
    std::string_view text = record.substr(sizeof property, property.textBytes);
    const std::string name(takeText(text));
    process.properties[name] = text.substr(0, text.size() - 1);
    offset += record.size();
  }
  return process;
}

Image parseImage(std::string_view bytes) { return Parser(bytes).parse(); }

std::optional<Position> Image::positionOf(uint32_t slot) const {
  if (!slot)
    return Position();
  const auto after =
      std::ranges::lower_bound(blocksByOffset, std::pair(slot, 0u));
  if (after == blocksByOffset.begin())
    return std::nullopt;
  const uint32_t block = after[-1].second;
  return positionIn(*this, blocks[block], block, slot);
}

uint32_t Image::moduleAt(uint64_t offset) const {
  const auto found = std::ranges::find(modules, offset, &ImageModule::offset);
  return found == modules.end() ? None : found - modules.begin();
}

uint64_t Image::counter(const ImageBlock &block, uint32_t index) const {
  if (block.settled != None)
    return settledCounts[block.settled + index];
  const auto value =
      read<uint64_t>(bytes, block.keyOffset + abi::counterOffset(index));
  if (!block.shadowOffset)
    return process.has(abi::Paused) ? 0 : value;
  const auto word =
      read<uint64_t>(bytes, block.shadowOffset + sizeof(abi::ShadowRecord) +
                                uint64_t{8} * index);
  if (read<abi::ShadowRecord>(bytes, block.shadowOffset).frozen)
    return word;
  // The shadow lies later in the file, so in a live recording it may have been
  // read later and be greater than the counter.
  return value - std::min(word, value);
}

} // namespace bough::recording
