// The container of the stored format: named columns of integers or strings,
// compressed inside an envelope. docs/stored-format.md defines it.

#ifndef BOUGH_FORMATS_SECTIONS_H
#define BOUGH_FORMATS_SECTIONS_H

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bough {

inline constexpr std::string_view StoredMagic = "\211BOUGH\r\n";

/// Compresses a payload and puts the envelope around it. `compression` is a
/// level of zstd's, or zero for the usual one.
std::string seal(std::string_view payload, int compression = 0);

/// Undoes seal(). Throws if the file is truncated, corrupt or too new.
std::string unseal(std::string_view file);

class SectionWriter {
public:
  void put(std::string_view name, std::span<const std::int64_t> column);
  void put(std::string_view name, std::span<const std::string> column);

  const std::string &payload() const { return Payload; }

private:
  void putSection(std::string_view name, std::string_view content);

  std::string Payload;
};

class SectionReader {
public:
  /// `payload` must outlive the reader.
  explicit SectionReader(std::string_view payload);

  bool has(const std::string &name) const { return Sections.contains(name); }

  /// Each section can be taken once. Throws if it is missing or malformed.
  void take(const std::string &name, std::vector<std::int64_t> &column);
  void take(const std::string &name, std::vector<std::string> &column);

  /// The names of the sections that nobody has taken.
  std::vector<std::string> remaining() const;

private:
  std::string_view takeSection(const std::string &name);

  std::map<std::string, std::string_view> Sections;
};

} // namespace bough

#endif
