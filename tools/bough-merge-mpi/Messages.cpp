// Both ends are the same program, so a plain Boost archive will do. A profile
// travels in the stored format.

#include "Messages.h"

#include "bough/IO.h"

#include <algorithm>
#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/library_version_type.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <sstream>

namespace boost::serialization {

template <typename Archive>
void serialize(Archive &archive, bough::Profile &profile, unsigned) {
  std::string bytes;
  if constexpr (Archive::is_saving::value) {
    std::ostringstream out;
    std::ranges::find(bough::builtInWriters(), "bough", &bough::Writer::name)
        ->write(profile, {}, out);
    bytes = std::move(out).str();
  }
  archive & bytes;
  if constexpr (Archive::is_loading::value) {
    auto source = bough::Source::fromBytes("the first input", bytes);
    profile = bough::read(source);
  }
}

template <typename Archive>
void serialize(Archive &archive, bough::mpi::Reference &reference, unsigned) {
  archive & reference.name & reference.profile;
}

template <typename Archive>
void serialize(Archive &archive, bough::mpi::Outcome &outcome, unsigned) {
  archive & outcome.sum & outcome.rejections & outcome.failure;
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
