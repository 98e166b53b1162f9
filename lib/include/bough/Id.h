#ifndef BOUGH_ID_H
#define BOUGH_ID_H

#include <compare>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)
namespace bough {

/// The number of a row in one kind of table. A default Id names no row and is
/// false.
template <typename Tag>
struct Id {
  std::uint32_t index = UINT32_MAX;

  constexpr Id() = default;
  constexpr explicit Id(std::size_t row)
      : index(static_cast<std::uint32_t>(row)) {}

  constexpr explicit operator bool() const { return index != UINT32_MAX; }
  friend constexpr auto operator<=>(Id, Id) = default;
};

/// A range of consecutive ids, upwards or downwards.
template <typename IdType, int Step = 1>
class IdRange {
public:
  struct Iterator {
    using value_type = IdType;
    using difference_type = std::ptrdiff_t;

    IdType operator*() const { return IdType(index); }
    Iterator &operator++() {
      index += Step;
      return *this;
    }
    Iterator operator++(int) { return {std::exchange(index, index + Step)}; }
    bool operator==(const Iterator &) const = default;

    std::uint32_t index = 0;
  };

  /// `stop` is the first index that is not visited.
  IdRange(std::size_t first, std::size_t stop)
      : First{IdType(first).index}, Stop{IdType(stop).index} {}

  Iterator begin() const { return First; }
  Iterator end() const { return Stop; }

private:
  Iterator First, Stop;
};

/// A vector that only one kind of id can index.
template <typename IdType, typename T>
class Column : public std::vector<T> {
  using Base = std::vector<T>;

public:
  using Base::Base;

  decltype(auto) operator[](IdType id) { return Base::operator[](id.index); }
  decltype(auto) operator[](IdType id) const {
    return Base::operator[](id.index);
  }

  IdRange<IdType> ids() const { return {0, this->size()}; }

  IdType append(T row) {
    this->push_back(std::move(row));
    return IdType(this->size() - 1);
  }
};

} // namespace bough
#pragma GCC visibility pop

#endif
