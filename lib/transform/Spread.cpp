#include "transform/Spread.h"

#include "abi/Launchers.h"
#include "bough/Costs.h"
#include "bough/Traversal.h"
#include "model/Checked.h"
#include "model/Decimals.h"
#include "sidedata/Spread.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <zlib.h>

namespace bough {
namespace {

using side::RankCount;
using side::RankSpread;

Value tagOf(const Frame &frame) {
  std::string text = frame.name + '\0' + frame.nest;
  return crc32_z(0, reinterpret_cast<const Bytef *>(text.data()), text.size());
}

/// The data of `context` that `matches`, unless there is none or sums have
/// brought several together.
template <typename Data>
std::optional<Data> soleRow(const Profile &profile, ContextId context,
                            auto matches) {
  std::optional<Data> sole;
  for (side::Row<Data> &row : side::read<Data>(profile.attachments(context)))
    if (matches(row.data)) {
      if (sole || row.weight != 1)
        return std::nullopt;
      sole = std::move(row.data);
    }
  return sole;
}

/// Empty if there are no spreads, or if other runs have been added since.
RankCount headerOf(const Profile &profile) {
  RankCount header = soleRow<RankCount>(profile, Root, [](const RankCount &) {
                       return true;
                     }).value_or(RankCount());
  bool fits = header.ranks > 1 &&
              std::cmp_equal(header.runs, profile.metadata().runs.size());
  return fits ? header : RankCount();
}

Value rankIn(const Properties &properties, Value otherwise = Spread::NoRank) {
  if (auto found = properties.find(abi::RankProperty);
      found != properties.end())
    std::from_chars(found->second.data(),
                    found->second.data() + found->second.size(), otherwise);
  return otherwise;
}

/// Extends `spread` to cover the ranks of `other` too.
void extend(Spread &spread, const Spread &other) {
  if (other.ranks == 0)
    return;
  if (spread.ranks == 0) {
    spread = other;
    return;
  }
  addChecked(spread.ranks, other.ranks, "ranks");
  addChecked(spread.total, other.total, "a value over all ranks");
  spread.min = std::min(spread.min, other.min);
  // The lower rank wins a tie. Compared as unsigned numbers, NoRank loses to
  // any.
  if (other.max > spread.max ||
      (other.max == spread.max &&
       std::uint64_t(other.maxRank) < std::uint64_t(spread.maxRank))) {
    spread.max = other.max;
    spread.maxRank = other.maxRank;
  }
}

} // namespace

Value countRanks(const Profile &profile) { return headerOf(profile).ranks; }

Column<ContextId, ContextSpread> spreadsOf(const Profile &profile,
                                           MetricId metric) {
  Column<ContextId, ContextSpread> spreads(profile.size());
  RankCount header = headerOf(profile);
  std::size_t column =
      std::ranges::find(header.metrics, profile.metrics()[metric].name) -
      header.metrics.begin();
  if (column == header.metrics.size())
    return spreads;

  auto spreadOf = [&](const RankSpread::Figures &it) {
    return Spread{header.ranks, it.total, it.min, it.max, it.maxRank};
  };
  Column<ContextId, Value> inclusive = profile.inclusive(metric);
  for (ContextId context : spreads.ids()) {
    Value tag = context == Root ? 0 : tagOf(profile.frame(context));
    auto row = soleRow<RankSpread>(
        profile, context, [&](const RankSpread &it) { return it.tag == tag; });
    if (!row || column >= row->metrics.size())
      continue;
    ContextSpread stored{spreadOf(row->metrics[column].self),
                         spreadOf(row->metrics[column].inclusive)};
    if (stored.inclusive.total != inclusive[context])
      continue;
    if (stored.self.total != profile.self(metric)[context])
      stored.self = {};
    spreads[context] = stored;
  }
  return spreads;
}

std::vector<SpreadSum::Share> SpreadSum::sharesOf(const Profile &profile) {
  const std::vector<Run> &runs = profile.metadata().runs;
  Share whole{runs.size() == 1 ? rankIn(runs[0].properties) : Spread::NoRank};
  for (ContextId top : Children(profile, Root))
    whole.tops.push_back(top);

  std::map<std::pair<std::uint32_t, Value>, std::vector<ContextId>> byRank;
  for (ContextId top : whole.tops) {
    if (!profile.thread(top))
      return {whole};
    const Thread &thread = profile.threads()[profile.thread(top)];
    Value rank = thread.run < runs.size() ? rankIn(runs[thread.run].properties)
                                          : Spread::NoRank;
    byRank[{thread.run, rankIn(thread.properties, rank)}].push_back(top);
  }
  if (byRank.empty())
    return {whole};
  std::vector<Share> shares;
  for (auto &[key, tops] : byRank)
    shares.push_back({key.second, std::move(tops)});
  return shares;
}

Column<ContextId, ContextSpread> &SpreadSum::column(const Metric &metric) {
  Column<ContextId, ContextSpread> &spreads = Columns[metric.name];
  spreads.resize(Contexts);
  if (metric == DecimalSamples && !std::exchange(HasFractions, true))
    for (ContextSpread &it : spreads)
      it = {converted(it.self, metrics::Samples),
            converted(it.inclusive, metrics::Samples)};
  return spreads;
}

Spread SpreadSum::converted(Spread spread, const Metric &metric) const {
  if (HasFractions && metric == metrics::Samples)
    for (Value *value : {&spread.total, &spread.min, &spread.max})
      *value = inBillionths(*value);
  return spread;
}

void SpreadSum::addShares(const Profile &profile, const Copier &copier,
                          std::span<const Share> shares, MetricId metric) {
  Column<ContextId, ContextSpread> &spreads = column(profile.metrics()[metric]);
  Column<ContextId, Value> inclusive = profile.inclusive(metric);
  // A rank's threads may share a context, so its values are summed first.
  Column<ContextId, Cost> sums(Contexts);
  std::vector<ContextId> reached;
  for (const Share &share : shares) {
    reached = {Root};
    for (ContextId top : share.tops) {
      sums[Root].inclusive += inclusive[top];
      for (ContextId context :
           IdRange<ContextId>(top.index, profile.subtreeEnd(top).index)) {
        Cost &sum = sums[reached.emplace_back(copier.target(context))];
        sum.self += profile.self(metric)[context];
        sum.inclusive += inclusive[context];
      }
    }
    auto single = [&](Value value) {
      return converted({value != 0, value, value, value, share.rank},
                       profile.metrics()[metric]);
    };
    for (ContextId context : reached) {
      Cost sum = std::exchange(sums[context], {});
      extend(spreads[context].self, single(sum.self));
      extend(spreads[context].inclusive, single(sum.inclusive));
    }
  }
}

void SpreadSum::add(const Profile &profile, const Copier &copier) {
  if (Kind == Ranks::None)
    return;
  Value summed = countRanks(profile);
  std::vector<Share> shares;
  if (summed == 0)
    shares = sharesOf(profile);
  if (Kind == Ranks::Mpi &&
      std::ranges::count(shares, Spread::NoRank, &Share::rank) > 0) {
    *this = SpreadSum(Ranks::None);
    return;
  }

  addChecked(Count, summed + shares.size(), "ranks");
  for (ContextId context : profile.contexts())
    Contexts =
        std::max<std::size_t>(Contexts, copier.target(context).index + 1);
  for (MetricId metric : profile.metrics().ids()) {
    if (summed == 0) {
      addShares(profile, copier, shares, metric);
      continue;
    }
    // If a part's spread is not known, it adds nothing to the total. The total
    // then no longer fits its context, so the spread of the sum is unknown too.
    Column<ContextId, ContextSpread> part = spreadsOf(profile, metric);
    const Metric &kind = profile.metrics()[metric];
    auto &spreads = column(kind);
    for (ContextId context : part.ids()) {
      extend(spreads[copier.target(context)].self,
             converted(part[context].self, kind));
      extend(spreads[copier.target(context)].inclusive,
             converted(part[context].inclusive, kind));
    }
  }
}

void SpreadSum::attachTo(Builder &builder) const {
  if (Count < 2)
    return;
  RankCount header{Count, std::ssize(builder.metadata().runs)};
  for (const auto &[name, spreads] : Columns)
    header.metrics.push_back(name);
  side::attach(builder, Root, header);

  auto figuresOf = [&](Spread spread) {
    extend(spread, {.ranks = Count - spread.ranks});
    return RankSpread::Figures{spread.total, spread.min, spread.max,
                               spread.max > 0 ? spread.maxRank
                                              : Spread::NoRank};
  };
  for (ContextId context : IdRange<ContextId>(0, Contexts)) {
    RankSpread row;
    if (context != Root)
      row.tag = tagOf(builder.frames()[builder.frameId(context)]);
    for (const auto &[name, spreads] : Columns) {
      ContextSpread both =
          context.index < spreads.size() ? spreads[context] : ContextSpread();
      row.metrics.push_back({figuresOf(both.self), figuresOf(both.inclusive)});
    }
    side::attach(builder, context, std::move(row));
  }
}

} // namespace bough
