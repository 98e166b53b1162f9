// pprof's protocol buffer:
// https://github.com/google/pprof/blob/main/proto/profile.proto
//
// Each sample type is a metric. Samples that differ only in their labels are
// summed. Of the comments, only the warnings that Bough writes are kept.
// Addresses are not looked up in binaries.

#include "formats/PprofFields.h"
#include "import/Importing.h"
#include "import/Readers.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <protozero/pbf_reader.hpp>
#include <re2/re2.h>
#include <unordered_map>

namespace bough {
namespace {

using namespace pprof;
using protozero::pbf_wire_type;

/// A message whose fields are looked up by number, so that their order in the
/// file does not matter.
template <typename Field>
class Message {
public:
  explicit Message(protozero::data_view bytes) : Bytes(bytes) {}

  /// Calls `visit` with each message or string of a repeated field.
  template <typename Visit>
  void each(Field field, Visit visit) const {
    for (protozero::pbf_reader in(Bytes);
         in.next(tag(field), pbf_wire_type::length_delimited);)
      visit(in.get_view());
  }

  /// Calls `visit` with each number of a field, packed or not.
  template <typename Visit>
  void eachNumber(Field field, Visit visit) const {
    for (protozero::pbf_reader in(Bytes); in.next(tag(field));)
      if (in.wire_type() == pbf_wire_type::varint)
        visit(in.get_uint64());
      else if (in.wire_type() == pbf_wire_type::length_delimited)
        for (std::uint64_t number : in.get_packed_uint64())
          visit(number);
      else
        in.skip();
  }

  std::uint64_t operator[](Field field) const {
    std::uint64_t last = 0;
    eachNumber(field, [&](std::uint64_t number) { last = number; });
    return last;
  }

private:
  static std::uint32_t tag(Field field) {
    return static_cast<std::uint32_t>(field);
  }

  protozero::data_view Bytes;
};

/// pprof matches `drop_frames` against a name without its parameters.
std::string withoutParameters(std::string_view name) {
  if (name.starts_with('.'))
    name.remove_prefix(1);
  std::size_t open = name.find('(');
  while (open != std::string_view::npos &&
         (name.substr(open).starts_with("(anonymous namespace)") ||
          name.substr(0, open).ends_with("operator")))
    open = name.find('(', open + 1);
  return std::string(name.substr(0, open));
}

class PprofReader {
public:
  explicit PprofReader(Source &source)
      : Input(source), Bytes(source.readAll()), File(Bytes) {}

  Profile read() && {
    File.each(ProfileField::String, [&](protozero::data_view text) {
      Strings.emplace_back(text.data(), text.size());
    });
    if (Strings.empty() || !Strings.front().empty())
      throw Error(
          "this is a protocol buffer, but has no string table as pprof's "
          "do; convert a trace of Perfetto's with `traceconv json`");
    Drop = patternOf(ProfileField::DropFrames);
    Keep = patternOf(ProfileField::KeepFrames);

    readAll(ProfileField::SampleType, "sample type", &PprofReader::addType);
    readAll(ProfileField::Mapping, "mapping", &PprofReader::addMapping);
    readAll(ProfileField::Function, "function", &PprofReader::addFunction);
    readAll(ProfileField::Location, "location", &PprofReader::addLocation);
    readAll(ProfileField::Sample, "sample", &PprofReader::addSample);

    // As in pprof, a default that names no type leaves the last one.
    if (std::string name = string(File[ProfileField::DefaultSampleType]);
        !name.empty() && TypeNames.contains(name))
      Output.metadata().preferredMetric = name;
    File.eachNumber(ProfileField::Comment, [&](std::uint64_t index) {
      if (std::string text = string(index); text.starts_with(WarningPrefix))
        warn(Output, Input, printable(text.substr(WarningPrefix.size())));
    });
    onlyRun(Output).startNanos = File[ProfileField::TimeNanos];
    onlyRun(Output).wallNanos = File[ProfileField::DurationNanos];
    if (!Labels.empty())
      warn(
          Output, Input,
          fmt::format("summed the samples over {}, such as {}; to choose among "
                      "them, use `pprof -tagfocus -proto`",
                      counted(Labels.size(), "label"),
                      excerpt(string(*Labels.begin()))));
    if (Nameless > 0)
      warn(Output, Input,
           fmt::format("found {} without a function; `pprof -proto BINARY "
                       "PROFILE` adds the names",
                       counted(Nameless, "location")));
    return std::move(Output).finish();
  }

private:
  struct Type {
    MetricId metric;
    Value scale;
  };

  struct Mapping {
    std::string file;
    std::uint64_t bias = 0; ///< An address less this is an offset in the file.
  };

  struct Function {
    Frame frame;
    bool dropped = false;
  };

  /// An address, with the functions that are inlined at it.
  struct Site {
    std::vector<FrameId> frames; ///< Outermost first.
    std::size_t kept = 0;        ///< How many precede one that is dropped.
    Location location;
  };

  template <typename Row>
  using Table = std::unordered_map<std::uint64_t, Row>;

  template <typename Field>
  void readAll(ProfileField field, std::string_view noun,
               void (PprofReader::*add)(Message<Field>)) {
    std::size_t number = 0;
    File.each(field, [&](protozero::data_view bytes) {
      try {
        ++number;
        (this->*add)(Message<Field>(bytes));
      } catch (const Error &error) {
        throw Error(fmt::format("{} {}: {}", noun, number, error.what()));
      }
    });
  }

  template <typename Row>
  static const Row &lookUp(const Table<Row> &table, std::uint64_t id,
                           std::string_view noun) {
    if (auto row = table.find(id); row != table.end())
      return row->second;
    throw Error(fmt::format("there is no {} with the id {}", noun, id));
  }

  template <typename Row>
  static void define(Table<Row> &table, std::uint64_t id, Row row) {
    if (!table.emplace(id, std::move(row)).second)
      throw Error(fmt::format("the id {} is already taken", id));
  }

  std::string string(std::uint64_t index) const {
    if (index >= Strings.size())
      throw Error(fmt::format("there is no string {}", index));
    return std::string(Strings[index]);
  }

  std::unique_ptr<RE2> patternOf(ProfileField field) const {
    std::string text = string(File[field]);
    if (text.empty())
      return nullptr;
    auto pattern = std::make_unique<RE2>(text, RE2::Quiet);
    if (!pattern->ok())
      throw Error("bad pattern of frames to drop or keep: " + excerpt(text));
    return pattern;
  }

  void addType(Message<TypeField> type) {
    Metric metric{string(type[TypeField::Name]), string(type[TypeField::Unit])};
    Value nanos = nanosIn(metric.unit);
    if (nanos)
      metric.unit = "nanoseconds";
    if (metric.name.empty() || !TypeNames.insert(metric.name).second)
      metric.name += fmt::format("#{}", Types.size() + 1);
    Types.push_back({Output.metric(metric), nanos ? nanos : 1});
    // Go's heap profiles hold what is in use beside what was allocated.
    if (metric.name.starts_with("inuse_"))
      Output.describe(Output.metric(metric),
                      {.accumulation = MetricDescription::Accumulation::Level});
    Output.metadata().preferredMetric = metric.name;
  }

  void addMapping(Message<MappingField> mapping) {
    std::string file = string(mapping[MappingField::File]);
    if (!file.empty())
      Output.metadata().modules.insert(
          {file, string(mapping[MappingField::BuildId])});
    define(
        Mappings, mapping[MappingField::Id],
        {file, mapping[MappingField::Start] - mapping[MappingField::Offset]});
  }

  void addFunction(Message<FunctionField> function) {
    Frame frame{.name = string(function[FunctionField::Name]),
                .file = string(function[FunctionField::File]),
                .line = toLine(function[FunctionField::StartLine])};
    if (frame.name.empty())
      frame.name = string(function[FunctionField::SystemName]);
    auto matches = [&](const std::unique_ptr<RE2> &pattern) {
      return pattern && RE2::FullMatch(withoutParameters(frame.name), *pattern);
    };
    define(Functions, function[FunctionField::Id],
           {frame, matches(Drop) && !matches(Keep)});
  }

  void addLocation(Message<LocationField> location) {
    Mapping mapping;
    if (auto found = Mappings.find(location[LocationField::Mapping]);
        found != Mappings.end())
      mapping = found->second;
    Site site{.location = {.module = mapping.file}};
    std::uint64_t offset = location[LocationField::Address] - mapping.bias;

    location.each(LocationField::Line, [&](protozero::data_view bytes) {
      Message<LineField> line(bytes);
      if (line[LineField::Function] == 0)
        return;
      auto [frame, dropped] =
          lookUp(Functions, line[LineField::Function], "function");
      if (frame.name.empty())
        return;
      if (site.frames.empty()) {
        site.location.file = frame.file;
        site.location.line = toLine(line[LineField::Line]);
      }
      frame.module = mapping.file;
      site.frames.push_back(Output.frame(frame));
      site.kept = dropped ? 0 : site.kept + 1;
    });
    std::ranges::reverse(site.frames);

    if (site.frames.empty()) {
      site.frames = {Output.frame(
          {.name = fmt::format("{}{}{:#x}", baseName(mapping.file),
                               mapping.file.empty() ? "" : "+", offset),
           .module = mapping.file})};
      site.kept = 1;
      ++Nameless;
    }
    define(Sites, location[LocationField::Id], std::move(site));
  }

  void addSample(Message<SampleField> sample) {
    Stack.clear();
    sample.eachNumber(SampleField::Location, [&](std::uint64_t id) {
      Stack.push_back(&lookUp(Sites, id, "location"));
    });
    // Only labels with text are reported. A numeric one tells no more than such
    // things as the size of a block.
    sample.each(SampleField::Label, [&](protozero::data_view bytes) {
      if (Message<LabelField> label(bytes); label[LabelField::Text] != 0)
        Labels.insert(label[LabelField::Key]);
    });
    const Location *leaf = Stack.empty() ? nullptr : &Stack.front()->location;

    // As in pprof, nothing is dropped before the first site that is kept whole.
    ContextId context = Root;
    for (bool mayDrop = false; !Stack.empty(); Stack.pop_back()) {
      const Site &site = *Stack.back();
      bool drops = site.kept < site.frames.size();
      for (FrameId frame :
           std::span(site.frames)
               .first(drops && mayDrop ? site.kept : site.frames.size()))
        context = restoreChild(Output, context, frame);
      if (drops && mayDrop) {
        leaf = nullptr;
        break;
      }
      mayDrop |= !drops;
    }

    std::size_t count = 0;
    sample.eachNumber(SampleField::Value, [&](std::uint64_t bits) {
      if (count++ >= Types.size())
        return;
      auto [metric, scale] = Types[count - 1];
      Value value = toValue(Real(static_cast<Value>(bits)) * scale);
      Output.add(context, metric, value);
      if (leaf && leaf->line != 0)
        Output.locate(context, *leaf, metric, value);
    });
    if (count != Types.size())
      throw Error(fmt::format("it has {} for {}", counted(count, "value"),
                              counted(Types.size(), "sample type")));
  }

  Source &Input;
  std::string Bytes;
  Message<ProfileField> File;
  Builder Output;

  std::vector<std::string_view> Strings;
  std::unique_ptr<RE2> Drop, Keep;
  std::vector<Type> Types;
  std::set<std::string> TypeNames;
  Table<Mapping> Mappings;
  Table<Function> Functions;
  Table<Site> Sites;
  std::vector<const Site *> Stack;
  std::set<std::uint64_t> Labels; ///< Their keys, as indices of strings.
  std::size_t Nameless = 0;
};

} // namespace

/// There is no magic number. Text cannot pass for these messages, since every
/// one of them has a field whose tag is the character for backspace.
bool isPprof(std::string_view head) {
  std::size_t messages = 0;
  try {
    for (protozero::pbf_reader in(head.data(), head.size()); in.next();
         in.skip()) {
      if (in.tag() > static_cast<std::uint32_t>(ProfileField::String))
        continue;
      if (in.wire_type() != pbf_wire_type::length_delimited)
        return false;
      protozero::data_view view = protozero::pbf_reader(in).get_view();
      std::string_view bytes(view.data(), view.size());
      messages += bytes.empty() ||
                  bytes.find_first_of("\b\0", 0, 2) != std::string_view::npos;
    }
  } catch (const protozero::end_of_buffer_exception &) {
    return messages > 0;
  } catch (const protozero::exception &) {
    return false;
  }
  return messages > 0;
}

Profile readPprof(Source &source) {
  try {
    return PprofReader(source).read();
  } catch (const protozero::end_of_buffer_exception &) {
    throw Error("the pprof data is truncated");
  } catch (const protozero::exception &) {
    throw Error("the pprof data is corrupt");
  }
}

} // namespace bough
