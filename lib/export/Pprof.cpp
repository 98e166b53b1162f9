// pprof's protocol buffer in gzip, with a sample type for each metric and a
// sample for each context that has a cost. A frame is one function and
// location.

#include "bough/Merge.h"
#include "bough/Names.h"
#include "bough/Traversal.h"
#include "export/Exporting.h"
#include "export/Writers.h"
#include "formats/PprofFields.h"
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

class PprofWriter {
public:
  PprofWriter(const Profile &profile, std::ostream &out)
      : Input(profile), Out(out) {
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
      File.add_uint64(ProfileField::Comment, intern("warning: " + warning));
    writeFrames();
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
      mapping.add_bool(MappingField::HasFunctions, true);
    }
    return entry->second;
  }

  /// pprof shortens a name that is also the system's name by its own rules,
  /// which would merge overloads; so only a mangled one is given as that.
  void writeFrames() {
    Column<FrameId, std::string> names = exportedNames(Input);
    for (FrameId id : names.ids()) {
      const Frame &frame = Input.frames()[id];
      std::uint64_t mapping = mappingOf(frame.module);
      {
        pbf_builder<FunctionField> function(File, ProfileField::Function);
        function.add_uint64(FunctionField::Id, id.index + 1);
        function.add_uint64(FunctionField::Name, intern(names[id]));
        if (fullName(frame) != frame.name)
          function.add_uint64(FunctionField::SystemName, intern(frame.name));
        function.add_uint64(FunctionField::File, intern(frame.file));
        function.add_uint64(FunctionField::StartLine, frame.line);
      }
      pbf_builder<LocationField> location(File, ProfileField::Location);
      location.add_uint64(LocationField::Id, id.index + 1);
      location.add_uint64(LocationField::Mapping, mapping);
      pbf_builder<LineField> line(location, LocationField::Line);
      line.add_uint64(LineField::Function, id.index + 1);
    }
  }

  void writeSamples() {
    std::vector<Column<ContextId, Value>> costs;
    for (MetricId metric : Input.metrics().ids())
      costs.push_back(Input.selfCost(metric));
    std::vector<Value> values;
    std::vector<std::uint64_t> stack;
    for (ContextId context : Input.contexts()) {
      values.clear();
      for (const Column<ContextId, Value> &cost : costs)
        values.push_back(cost[context]);
      if (std::ranges::all_of(values, std::logical_not()))
        continue;
      stack.clear();
      for (ContextId step : PathToRoot(Input, context))
        stack.push_back(Input.frameId(step).index + 1);
      Out.drain(Bytes);
      pbf_builder<SampleField> sample(File, ProfileField::Sample);
      sample.add_packed_uint64(SampleField::Location, stack.begin(),
                               stack.end());
      sample.add_packed_int64(SampleField::Value, values.begin(), values.end());
    }
  }

  const Profile &Input;
  GzipWriter Out;
  std::string Bytes;
  pbf_builder<ProfileField> File{Bytes};
  std::map<std::string, std::uint64_t> Indices, Mappings;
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
