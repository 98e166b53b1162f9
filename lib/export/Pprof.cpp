// pprof's protocol buffer in gzip, with a sample type for each metric and a
// sample for each line of a context that has a cost.
//
// A caller's line is that of the call, or of the loop that it enters. A cost
// without a line of its own, and a callee that was called from several, go to
// the frame's first line.

#include "bough/Merge.h"
#include "bough/Names.h"
#include "bough/Traversal.h"
#include "export/Exporting.h"
#include "export/Writers.h"
#include "formats/PprofFields.h"
#include "sidedata/CallSites.h"
#include "support/Text.h"

#include <algorithm>
#include <ostream>
#include <protozero/pbf_builder.hpp>
#include <zlib.h>

namespace bough {
namespace {

using namespace pprof;
using protozero::pbf_builder;

class GzipWriter {
public:
  explicit GzipWriter(std::ostream &out) : Out(out) {
    if (deflateInit2(&State, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + 16,
                     MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
      throw std::bad_alloc();
  }
  GzipWriter(const GzipWriter &) = delete;
  ~GzipWriter() { deflateEnd(&State); }

  /// Takes all of `bytes`, and leaves it empty.
  void drain(std::string &bytes, int flush = Z_NO_FLUSH) {
    State.next_in = reinterpret_cast<Bytef *>(bytes.data());
    State.avail_in = bytes.size();
    do {
      char block[1 << 14];
      State.next_out = reinterpret_cast<Bytef *>(block);
      State.avail_out = sizeof block;
      deflate(&State, flush);
      Out.write(block, sizeof block - State.avail_out);
    } while (State.avail_out == 0);
    bytes.clear();
  }

private:
  std::ostream &Out;
  z_stream State{};
};

/// pprof takes the first mapping for the program's.
std::string programOf(const Profile &profile) {
  const std::vector<Run> &runs = profile.metadata().runs;
  std::string_view command = runs.empty() || runs[0].command.empty()
                                 ? ""
                                 : baseName(runs[0].command[0]);
  for (const Frame &frame : profile.frames())
    if (frame.name == "main" ||
        (!command.empty() && baseName(frame.module) == command))
      return frame.module;
  return "";
}

class PprofWriter {
public:
  PprofWriter(const Profile &profile, std::ostream &out)
      : Input(profile), Names(exportedNames(profile)), Out(out) {
    intern("");
  }

  void write(MetricId preferred) {
    for (const Metric &metric : Input.metrics()) {
      pbf_builder<TypeField> type(File, ProfileField::SampleType);
      type.add_uint64(TypeField::Name, intern(metric.name));
      type.add_uint64(TypeField::Unit, intern(metric.unit));
    }
    File.add_uint64(ProfileField::DefaultSampleType,
                    intern(Input.metrics()[preferred].name));
    if (const std::vector<Run> &runs = Input.metadata().runs;
        runs.size() == 1) {
      File.add_int64(ProfileField::TimeNanos, runs[0].startNanos);
      File.add_int64(ProfileField::DurationNanos, runs[0].wallNanos);
    }
    for (const std::string &warning : Input.metadata().warnings)
      File.add_uint64(ProfileField::Comment,
                      intern(std::string(WarningPrefix) + warning));
    mappingOf(programOf(Input));
    writeSamples();
    for (const std::string *text : Strings)
      File.add_string(ProfileField::String, *text);
    Out.drain(Bytes, Z_FINISH);
  }

private:
  std::uint64_t intern(std::string_view text) {
    auto [entry, isNew] = Indices.try_emplace(printable(text), Strings.size());
    if (isNew)
      Strings.push_back(&entry->first);
    return entry->second;
  }

  std::uint64_t mappingOf(const std::string &module) {
    auto [entry, isNew] = Mappings.try_emplace(module, Mappings.size() + 1);
    if (isNew) {
      pbf_builder<MappingField> mapping(File, ProfileField::Mapping);
      mapping.add_uint64(MappingField::Id, entry->second);
      mapping.add_uint64(MappingField::File, intern(module));
      const std::set<Module> &modules = Input.metadata().modules;
      if (auto known = std::ranges::find(modules, module, &Module::path);
          known != modules.end())
        mapping.add_uint64(MappingField::BuildId, intern(known->buildId));
      // There are no addresses, so pprof must not look for more in the binary.
      for (MappingField field :
           {MappingField::HasFunctions, MappingField::HasFiles,
            MappingField::HasLines, MappingField::HasInlinedFrames})
        mapping.add_bool(field, true);
    }
    return entry->second;
  }

  /// A line has no file but its function's, so a function that has code in
  /// several files is written for each.
  std::uint64_t functionOf(FrameId id, const std::string &file) {
    auto [entry, isNew] =
        Functions.try_emplace({id, file}, Functions.size() + 1);
    if (!isNew)
      return entry->second;
    const Frame &frame = Input.frames()[id];
    pbf_builder<FunctionField> function(File, ProfileField::Function);
    function.add_uint64(FunctionField::Id, entry->second);
    function.add_uint64(FunctionField::Name, intern(Names[id]));
    // pprof shortens a name that is also the system's name by its own rules,
    // which would merge overloads; so only a mangled one is given as that.
    if (fullName(frame) != frame.name)
      function.add_uint64(FunctionField::SystemName, intern(frame.name));
    function.add_uint64(FunctionField::File, intern(file));
    if (file == frame.file)
      function.add_uint64(FunctionField::StartLine, frame.line);
    return entry->second;
  }

  /// A line of zero is the frame's first.
  std::uint64_t locationOf(FrameId id, const std::string &file = "",
                           std::uint32_t number = 0) {
    const Frame &frame = Input.frames()[id];
    std::uint64_t function =
        functionOf(id, number == 0 || file.empty() ? frame.file : file);
    if (number == 0)
      number = frame.line;
    auto [entry, isNew] =
        Locations.try_emplace({function, number}, Locations.size() + 1);
    if (!isNew)
      return entry->second;
    std::uint64_t mapping = mappingOf(frame.module);
    pbf_builder<LocationField> location(File, ProfileField::Location);
    location.add_uint64(LocationField::Id, entry->second);
    location.add_uint64(LocationField::Mapping, mapping);
    pbf_builder<LineField> line(location, LocationField::Line);
    line.add_uint64(LineField::Function, function);
    line.add_uint64(LineField::Line, number);
    return entry->second;
  }

  /// Where in its parent `context` is entered.
  std::uint64_t entranceOf(ContextId context) {
    FrameId caller = Input.frameId(Input.parent(context));
    if (const Frame &frame = Input.frame(context); frame.isScope())
      return locationOf(caller, frame.file, frame.line);
    std::set<std::pair<std::string, std::uint32_t>> lines;
    for (const auto &row :
         side::read<side::CallingLine>(Input.attachments(context)))
      if (row.data.foldedFrom.empty())
        lines.emplace(row.data.file, row.data.line);
    return lines.size() == 1
               ? locationOf(caller, lines.begin()->first, lines.begin()->second)
               : locationOf(caller);
  }

  using Costs = Column<MetricId, Value>;

  /// Shares the self values of a context out among its lines. `located` begins
  /// with the context's rows, and loses them.
  std::map<std::uint64_t, Costs>
  costsByLocation(ContextId context, Costs rest,
                  std::span<const LocatedValue> &located) {
    std::map<std::uint64_t, Costs> costs;
    FrameId frame = Input.frameId(context);
    const Costs whole = rest;
    for (; !located.empty() && located.front().context == context;
         located = located.subspan(1)) {
      const LocatedValue &row = located.front();
      const Location &at = Input.locations()[row.location];
      // Reaching a loop does not count as a cost, on whichever line it
      // happened.
      if (whole[row.metric] != Input.self(row.metric)[context] || at.line == 0)
        continue;
      Costs &own =
          costs.try_emplace(locationOf(frame, at.file, at.line), rest.size())
              .first->second;
      own[row.metric] += row.value;
      rest[row.metric] -= row.value;
    }
    if (std::ranges::any_of(rest, std::identity())) {
      Costs &first =
          costs.try_emplace(locationOf(frame), rest.size()).first->second;
      std::ranges::transform(first, rest, first.begin(), std::plus());
    }
    return costs;
  }

  void writeSamples() {
    Column<MetricId, Column<ContextId, Value>> self;
    for (MetricId metric : Input.metrics().ids())
      self.push_back(Input.selfCost(metric));
    std::span<const LocatedValue> located = Input.locatedValues();
    Column<ContextId, std::uint64_t> entrances(Input.size());
    for (ContextId context : Input.contexts()) {
      if (Input.parent(context) != Root)
        entrances[context] = entranceOf(context);
      Costs whole;
      for (const Column<ContextId, Value> &column : self)
        whole.push_back(column[context]);
      for (const auto &[leaf, costs] :
           costsByLocation(context, whole, located)) {
        std::vector stack{leaf};
        for (ContextId step : PathToRoot(Input, context))
          if (entrances[step] != 0)
            stack.push_back(entrances[step]);
        Out.drain(Bytes);
        pbf_builder<SampleField> sample(File, ProfileField::Sample);
        sample.add_packed_uint64(SampleField::Location, stack.begin(),
                                 stack.end());
        sample.add_packed_int64(SampleField::Value, costs.begin(), costs.end());
      }
    }
  }

  const Profile &Input;
  Column<FrameId, std::string> Names;
  GzipWriter Out;
  std::string Bytes;
  pbf_builder<ProfileField> File{Bytes};
  std::map<std::string, std::uint64_t> Indices, Mappings;
  std::map<std::pair<FrameId, std::string>, std::uint64_t> Functions;
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::uint64_t> Locations;
  std::vector<const std::string *> Strings;
};

} // namespace

void writePprof(const Profile &threaded, const WriteOptions &options,
                std::ostream &out) {
  threaded.requireContexts("pprof");
  Profile profile = sumThreads(threaded);
  PprofWriter(profile, out).write(chosenMetric(profile, options));
}

} // namespace bough
