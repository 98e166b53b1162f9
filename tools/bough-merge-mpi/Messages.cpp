// Both ends are the same program, so a plain Boost archive will do. A profile
// travels in the stored format.

#include "Messages.h"

#include "io/Formats.h"

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/library_version_type.hpp>
#include <boost/serialization/set.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <sstream>

namespace boost::serialization {

template <typename Archive>
void serialize(Archive &archive, bough::Metric &metric, unsigned) {
  archive & metric.name & metric.unit;
}

template <typename Archive>
void serialize(Archive &archive, bough::Profile &profile, unsigned) {
  std::string bytes;
  if constexpr (Archive::is_saving::value) {
    std::ostringstream out;
    bough::writeStored(profile, {}, out);
    bytes = std::move(out).str();
  }
  archive & bytes;
  if constexpr (Archive::is_loading::value) {
    auto source = bough::Source::fromBytes("a partial sum", bytes);
    profile = bough::readStored(source);
  }
}

template <typename Archive>
void serialize(Archive &archive, bough::mpi::Reference &reference, unsigned) {
  archive & reference.name & reference.profile;
}

template <typename Archive>
void serialize(Archive &archive, bough::mpi::Outcome &outcome, unsigned) {
  bool hasSum = outcome.sum.has_value();
  archive & outcome.rejections & outcome.failure & hasSum;
  if (!hasSum)
    return;
  auto &[profile, survey] = outcome.sum ? *outcome.sum : outcome.sum.emplace();
  archive & profile & survey.metricSets & survey.mainFiles;
}

} // namespace boost::serialization

namespace bough::mpi {

template <typename Message>
std::string encode(const Message &message) {
  std::ostringstream out;
  boost::archive::binary_oarchive(out) << message;
  return std::move(out).str();
}

template <typename Message>
Message decode(const std::string &bytes) {
  std::istringstream in(bytes);
  Message message;
  boost::archive::binary_iarchive(in) >> message;
  return message;
}

template std::string encode(const Reference &);
template std::string encode(const Share &);
template std::string encode(const Outcome &);
template Reference decode(const std::string &);
template Share decode(const std::string &);
template Outcome decode(const std::string &);

} // namespace bough::mpi
