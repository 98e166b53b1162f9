#ifndef BOUGH_REPORT_RANKING_H
#define BOUGH_REPORT_RANKING_H

#include "bough/Profile.h"

#include <algorithm>
#include <cmath>

namespace bough::report {

/// The size of `part` as a share of `whole`, which lets metrics be compared.
inline double shareOf(Value part, Value whole) {
  return std::abs(double(part)) / std::max(std::abs(double(whole)), 1.0);
}

/// Decides which rows of a table a page has room for. A row counts by the
/// greatest of its claims, so what is heavy in any one metric stays.
template <typename IdType>
class Ranking {
public:
  explicit Ranking(std::size_t rows) : Weights(rows) {}

  void claim(IdType row, double weight) {
    Weights[row] = std::max(Weights[row], weight);
  }
  double weight(IdType row) const { return Weights[row]; }

  /// The `count` heaviest rows, in the table's order. Of equals, the earlier.
  std::vector<IdType> heaviest(std::size_t count) const {
    std::vector<IdType> rows(Weights.ids().begin(), Weights.ids().end());
    if (rows.size() <= count)
      return rows;
    std::nth_element(rows.begin(), rows.begin() + count, rows.end(),
                     [&](IdType a, IdType b) {
                       return Weights[a] != Weights[b] ? Weights[a] > Weights[b]
                                                       : a < b;
                     });
    rows.resize(count);
    std::sort(rows.begin(), rows.end());
    return rows;
  }

private:
  Column<IdType, double> Weights;
};

/// How much of a sorted list, such as causes or leaks, is worth a reader's
/// time.
inline constexpr std::size_t MostFindings = 200;

template <typename Range>
auto firstFindings(const Range &all, std::size_t most = MostFindings) {
  return std::span(all).first(std::min(all.size(), most));
}

/// How many rows of each kind one part may hold.
struct Room {
  std::size_t contexts = 80'000;
  std::size_t frames = 30'000;
  std::size_t edges = 100'000;

  Room scaled(double factor) const {
    auto scale = [&](std::size_t rows) {
      return std::max<std::size_t>(rows * factor, 200);
    };
    return {scale(contexts), scale(frames), scale(edges)};
  }
};

} // namespace bough::report

#endif
