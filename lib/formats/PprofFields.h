// The numbers of the fields that Bough uses in pprof's messages:
// https://github.com/google/pprof/blob/main/proto/profile.proto

#ifndef BOUGH_FORMATS_PPROFFIELDS_H
#define BOUGH_FORMATS_PPROFFIELDS_H

#include <cstdint>
#include <string_view>

namespace bough::pprof {

/// Begins a comment that holds one of a profile's warnings.
inline constexpr std::string_view WarningPrefix = "warning: ";

enum class ProfileField : std::uint32_t {
  SampleType = 1,
  Sample,
  Mapping,
  Location,
  Function,
  String,
  DropFrames,
  KeepFrames,
  TimeNanos,
  DurationNanos,
  PeriodType,
  Period,
  Comment,
  DefaultSampleType,
};

enum class TypeField : std::uint32_t { Name = 1, Unit };
enum class SampleField : std::uint32_t { Location = 1, Value, Label };
enum class LabelField : std::uint32_t { Key = 1, Text };
enum class LocationField : std::uint32_t { Id = 1, Mapping, Address, Line };
enum class LineField : std::uint32_t { Function = 1, Line };

enum class MappingField : std::uint32_t {
  Id = 1,
  Start,
  Limit,
  Offset,
  File,
  BuildId,
  HasFunctions,
  HasFiles,
  HasLines,
  HasInlinedFrames,
};

enum class FunctionField : std::uint32_t {
  Id = 1,
  Name,
  SystemName,
  File,
  StartLine,
};

} // namespace bough::pprof

#endif
