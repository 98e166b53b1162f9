#include "bough/views/Sharing.h"

#include "sharing/Scopes.h"
#include "views/Asking.h"
#include "views/SharedData.h"

#include <algorithm>
#include <array>

namespace bough::views {
namespace {

namespace found = bough::sharing;

Sharing::Traffic summarize(const found::Traffic &traffic, std::size_t threads) {
  const found::Matrix matrix = traffic.matrix(threads);
  Sharing::Traffic result{.bytes = traffic.bytes,
                          .imbalance = matrix.imbalance()};
  for (unsigned writer = 0; writer < threads; ++writer) {
    for (unsigned reader = 0; reader < threads; ++reader)
      if (Value bytes = matrix[writer][reader])
        result.cells.push_back({writer, reader, bytes});
    if (Value load = matrix.load(writer); load > result.busiestLoad) {
      result.busiest = writer;
      result.busiestLoad = load;
    }
  }
  return result;
}

Sharing::Line lineOf(const found::SourceLine &source) {
  return {source.file, source.line};
}

void writeLine(Json &json, const Sharing::Line &source) {
  json.field("file", source.file);
  json.field("line", source.line);
}

void writeMatrix(Json &json, std::string_view key,
                 const Sharing::Traffic &traffic, std::size_t threads) {
  json.key(key).array([&] {
    for (const auto &row : traffic.matrix(threads))
      json.array([&] {
        for (Value bytes : row)
          json.value(bytes);
      });
  });
}

} // namespace

found::Sharing selectSharing(const Profile &profile, const Selection &selection,
                             SharingSummary &view) {
  found::requireSharing(profile);
  view = {select(profile, selection, {&metrics::Communicated})};
  found::Sharing shared = found::analyze(view.profile);
  view.threads = shared.threads;
  view.bytes = shared.program.bytes;
  view.exact = shared.exact;
  view.errorBytes = shared.errorBytes;
  view.limitation = shared.limitation();
  return shared;
}

void writeSummary(Json &json, const SharingSummary &view) {
  json.field("threads", view.threads);
  json.field("exact", view.exact);
  json.field("error", view.errorBytes);
  if (!view.limitation.empty())
    json.field("limitation", view.limitation);
}

std::vector<std::vector<Value>>
Sharing::Traffic::matrix(std::size_t threads) const {
  std::vector rows(threads, std::vector<Value>(threads));
  for (const Cell &cell : cells)
    rows.at(cell.writer).at(cell.reader) = cell.bytes;
  return rows;
}

Sharing sharing(const Profile &profile, const Selection &selection) {
  Sharing view;
  const found::Sharing shared = selectSharing(profile, selection, view);
  view.program = summarize(shared.program, view.threads);
  for (const auto &[context, traffic] : shared.contexts)
    view.contexts.push_back({context, summarize(traffic.self, view.threads),
                             summarize(traffic.inclusive, view.threads)});
  for (const auto &[frame, scope] : found::Scopes(view.profile, shared).frames)
    if (view.profile.frames()[frame].kind == FrameKind::Loop)
      view.loops.push_back({frame, summarize(scope.traffic, view.threads)});
  std::ranges::stable_sort(
      view.loops, std::greater(),
      [](const Sharing::Loop &it) { return it.traffic.bytes; });
  for (const auto &[line, bytes] : shared.producers)
    view.producers.emplace_back(lineOf(line), bytes);
  for (const auto &[line, bytes] : shared.consumers)
    view.consumers.emplace_back(lineOf(line), bytes);
  for (const auto &[first, second, threads, accesses] : shared.falseSharing)
    view.falseSharing.push_back({lineOf(first),
                                 lineOf(second),
                                 {threads.begin(), threads.end()},
                                 accesses});
  return view;
}

void writeJson(std::ostream &out, const Sharing &view, Spelling spelling) {
  Json json(out, view.profile, spelling);
  json.object([&] {
    json.header(view);
    writeSummary(json, view);
    writeMatrix(json, "matrix", view.program, view.threads);
    json.field("imbalance", view.program.imbalance);
    json.objects("contexts", view.contexts, [&](const Sharing::Context &row) {
      json.frame(row.context);
      json.path(row.context);
      json.field("self", row.self.bytes);
      json.field("inclusive", row.inclusive.bytes);
      json.field("imbalance", row.inclusive.imbalance);
      writeMatrix(json, "matrix", row.inclusive, view.threads);
      writeMatrix(json, "self_matrix", row.self, view.threads);
    });
    json.objects("loops", view.loops, [&](const Sharing::Loop &row) {
      json.frame(row.loop);
      json.owner(row.loop);
      json.field("inclusive", row.traffic.bytes);
      json.field("imbalance", row.traffic.imbalance);
      writeMatrix(json, "matrix", row.traffic, view.threads);
    });
    const auto writeTraffic = [&](const auto &row) {
      writeLine(json, row.first);
      json.field("bytes", row.second);
    };
    json.objects("producers", view.producers, writeTraffic);
    json.objects("consumers", view.consumers, writeTraffic);
    json.objects("false_sharing", view.falseSharing, [&](const auto &pair) {
      json.objects("lines", std::array{pair.first, pair.second},
                   [&](const Sharing::Line &line) { writeLine(json, line); });
      json.list("threads", pair.threads);
      json.field("accesses", pair.accesses);
    });
  });
}

} // namespace bough::views
