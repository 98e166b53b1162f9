#include "sharing/Traffic.h"

#include "abi/Sharing.h"
#include "support/Text.h"

#include <algorithm>
#include <charconv>
#include <fmt/format.h>
#include <numeric>

namespace bough::sharing {

Value Matrix::produced(unsigned thread) const {
  return std::reduce((*this)[thread].begin(), (*this)[thread].end());
}

Value Matrix::consumed(unsigned thread) const {
  Value sum = 0;
  for (const auto &row : *this)
    sum += row[thread];
  return sum;
}

Value Matrix::total() const {
  Value sum = 0;
  for (unsigned thread = 0; thread < size(); ++thread)
    sum += produced(thread);
  return sum;
}

Matrix Matrix::withoutTrickles() const {
  constexpr double Slight = 0.05;
  std::vector<Value> heaviest(size());
  for (unsigned from = 0; from < size(); ++from)
    for (unsigned to = 0; to < size(); ++to)
      for (const unsigned end : {from, to})
        heaviest[end] = std::max(heaviest[end], (*this)[from][to]);
  Matrix result = *this;
  for (unsigned from = 0; from < size(); ++from)
    for (unsigned to = 0; to < size(); ++to)
      if (result[from][to] < Slight * std::min(heaviest[from], heaviest[to]))
        result[from][to] = 0;
  return result;
}

std::vector<unsigned> Matrix::activeThreads(double trifle) const {
  const double least = trifle * 2 * total() / std::max<std::size_t>(size(), 1);
  std::vector<unsigned> active;
  for (unsigned thread = 0; thread < size(); ++thread)
    if (load(thread) > least)
      active.push_back(thread);
  return active;
}

double Matrix::imbalance() const {
  const std::vector<unsigned> active = activeThreads();
  double sum = 0, most = 0;
  for (unsigned thread : active) {
    sum += load(thread);
    most = std::max<double>(most, load(thread));
  }
  return active.empty() ? 0 : most * active.size() / sum - 1;
}

void Traffic::add(const Traffic &other) {
  for (const auto &[flow, amount] : other.flows)
    flows[flow] += amount;
  bytes += other.bytes;
}

Matrix Traffic::matrix(std::size_t threads, unsigned without) const {
  Matrix result(threads);
  for (const auto &[flow, amount] : flows)
    if (!(flow.traits & without))
      result[flow.writer][flow.reader] += amount;
  return result;
}

Value Traffic::bytesOf(unsigned with, unsigned without) const {
  Value sum = 0;
  for (const auto &[flow, amount] : flows)
    if ((flow.traits & with) == with && !(flow.traits & without))
      sum += amount;
  return sum;
}

ByMotif &ByMotif::operator+=(const ByMotif &other) {
  std::ranges::transform(Amounts, other.Amounts, Amounts.begin(), std::plus());
  return *this;
}

double ByMotif::total() const {
  return std::reduce(Amounts.begin(), Amounts.end());
}

Motif ByMotif::greatest() const {
  return Motif(std::ranges::max_element(Amounts) - Amounts.begin());
}

std::string Sharing::limitation() const {
  if (threadsLeftOut)
    return fmt::format("Too many threads: {} could not be followed.",
                       counted(threadsLeftOut, "thread"));
  return threads < 2 ? "The run was single-threaded, so no data was shared."
                     : "";
}

namespace {

/// Sums of this many bytes, and twice that, cannot overflow.
constexpr Value MostWeight = Value{1} << 60;

Value numberIn(const Run &run, const char *name) {
  Value number = 0;
  if (auto found = run.properties.find(name); found != run.properties.end())
    std::from_chars(found->second.data(),
                    found->second.data() + found->second.size(), number);
  return std::clamp<Value>(number, 0, MostWeight);
}

void readRuns(const Metadata &metadata, Sharing &sharing) {
  // A run can have more threads than the runtime follows. Threads that started
  // at about the same time as the last followed ones may be numbered before
  // them.
  constexpr Value MostThreads = 2 * abi::sharing::MaxThreads;
  for (const Run &run : metadata.runs) {
    sharing.threads = std::max<std::size_t>(
        sharing.threads,
        std::min(numberIn(run, property::Threads), MostThreads));
    sharing.threadsLeftOut = std::max<std::size_t>(
        sharing.threadsLeftOut, numberIn(run, property::LeftOut));
    sharing.exact &=
        !run.properties.contains(property::Error) && !sharing.threadsLeftOut;
    sharing.errorBytes = std::min(
        sharing.errorBytes + numberIn(run, property::Error), MostWeight);
  }
}

std::vector<LineTraffic>
heaviestFirst(const std::map<SourceLine, Value> &sums) {
  std::vector<LineTraffic> lines;
  lines.reserve(sums.size());
  for (const auto &[line, bytes] : sums)
    lines.push_back({line, bytes});
  std::ranges::stable_sort(lines, std::greater(), &LineTraffic::bytes);
  return lines;
}

void sumSubtrees(const Profile &profile, Sharing &sharing) {
  // Go through the contexts bottom-up. Parents are inserted on the way, and
  // have smaller ids, so they are visited later.
  for (auto at = sharing.contexts.end(); at != sharing.contexts.begin();) {
    auto &[context, traffic] = *--at;
    traffic.inclusive.add(traffic.self);
    const ContextId parent = profile.parent(context);
    (parent == Root ? sharing.program : sharing.contexts[parent].inclusive)
        .add(traffic.inclusive);
  }
}

} // namespace

void requireSharing(const Profile &profile) {
  if (std::ranges::none_of(profile.metadata().runs, [](const Run &run) {
        return run.properties.contains(property::Threads);
      }))
    throw Error("the profile holds no sharing; build the program with "
                "--bough-mode=sharing");
}

Sharing analyze(const Profile &profile) {
  requireSharing(profile);
  Sharing sharing;
  readRuns(profile.metadata(), sharing);
  sharing.cpuNanos.resize(sharing.threads);

  std::map<SourceLine, Value> producers, consumers;
  std::map<std::pair<SourceLine, SourceLine>, FalseSharing> pairs;
  auto rowsOf = [&, room = MostWeight]<typename Data>(const Data &) mutable {
    std::vector<side::Row<Data>> rows = side::read<Data>(profile.attachments());
    std::erase_if(rows, [&](const side::Row<Data> &row) {
      const Flow &flow = row.data.flow;
      return row.context == Root ||
             std::max(flow.writer, flow.reader) >= sharing.threads;
    });
    for (const side::Row<Data> &row : rows)
      if ((room -= row.weight) < 0)
        throw Error("the profile's sharing data is impossibly large");
    return rows;
  };
  for (const auto &[context, it, bytes] : rowsOf(side::FlowBytes())) {
    Traffic &self = sharing.contexts[context].self;
    self.flows[it.flow] += bytes;
    self.bytes += bytes;
  }
  for (const auto &[context, it, bytes] : rowsOf(side::LineBytes())) {
    producers[it.from] += bytes;
    consumers[it.to] += bytes;
  }
  for (const auto &[context, it, nanos] : rowsOf(side::ThreadCpu()))
    sharing.cpuNanos[it.flow.reader] += nanos;
  for (const auto &[context, it, accesses] : rowsOf(side::FalseAccesses())) {
    FalseSharing &pair = pairs[std::minmax(it.from, it.to)];
    std::tie(pair.first, pair.second) = std::minmax(it.from, it.to);
    pair.threads.insert({it.flow.writer, it.flow.reader});
    pair.accesses += accesses;
  }
  for (const auto &[context, it, amount] :
       side::read<side::Work>(profile.attachments()))
    if (it.motif < MotifCount)
      sharing.work[context][Motif(it.motif)] += amount;
  sumSubtrees(profile, sharing);
  sharing.producers = heaviestFirst(producers);
  sharing.consumers = heaviestFirst(consumers);
  for (auto &[lines, pair] : pairs)
    sharing.falseSharing.push_back(std::move(pair));
  std::ranges::stable_sort(sharing.falseSharing, std::greater(),
                           &FalseSharing::accesses);
  return sharing;
}

} // namespace bough::sharing
