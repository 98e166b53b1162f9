// A flame graph as a plain SVG image. It has no script, so that it shows the
// same in a browser, a README and a slide; each box has a tooltip.

#include "bough/Merge.h"
#include "bough/Names.h"
#include "export/Exporting.h"
#include "export/Writers.h"
#include "support/Hash.h"
#include "support/Quantities.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <ostream>

namespace bough {
namespace {

// In pixels.
constexpr int Width = 1200, Margin = 10, RowHeight = 17, LineHeight = 18;
constexpr int PlotWidth = Width - 2 * Margin;
constexpr double GlyphWidth = 7.25, Padding = 3, NarrowestBox = 0.1;

/// Renderers refuse an image that is taller than 32,767 pixels.
constexpr std::size_t MostRows = 1000;

std::string escapeXml(std::string_view raw) {
  std::string text = printable(raw), escaped;
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(1)) {
    // These two are valid in UTF-8, but not in XML.
    if (rest.starts_with("\uFFFE") || rest.starts_with("\uFFFF")) {
      escaped += "\uFFFD";
      rest.remove_prefix(2);
    } else if (rest[0] == '<' || rest[0] == '>' || rest[0] == '&') {
      escaped += fmt::format("&#{};", int(rest[0]));
    } else {
      escaped += rest[0];
    }
  }
  return escaped;
}

/// As much of `raw` as fits in `pixels`, or nothing if that is too little.
std::string fit(std::string_view raw, double pixels) {
  std::string text = printable(raw);
  int room = static_cast<int>(pixels / GlyphWidth), glyphs = 0;
  std::size_t cut = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text[i] & 0xc0) == 0x80)
      continue;
    if (++glyphs == room)
      cut = i;
    if (glyphs > room)
      return room < 3 ? "" : text.substr(0, cut) + "…";
  }
  return text;
}

/// Functions are warm, loops blue and the rest grey. The shade follows the
/// name, so a function has the same one in every graph.
std::string colourOf(const Frame &frame, std::string_view name) {
  std::uint64_t hash = 0;
  for (char c : name)
    hash = mixHash(hash, c);
  unsigned shade = hash % 64;
  if (frame.isScope())
    return fmt::format("#{:x}{:x}f0", 140 + shade / 2, 190 + shade / 2);
  if (frame.kind != FrameKind::Function)
    return "#d0d0d0";
  return fmt::format("#f8{:x}{:x}", 140 + shade * 5 / 4, 80 + (hash >> 8) % 40);
}

} // namespace

void writeFlameGraph(const Profile &threaded, const WriteOptions &options,
                     std::ostream &out) {
  threaded.requireContexts("a flame graph");
  Profile profile = sumThreads(threaded);
  MetricId id = chosenMetric(profile, options);
  const Metric &metric = profile.metrics()[id];
  const MetricDescription &description = profile.description(id);
  Column<ContextId, Value> start = layOut(profile, id, "a flame graph");
  Column<ContextId, Value> inclusive = profile.inclusive(id);
  Column<FrameId, std::string> names = displayNames(profile);
  Value total = inclusive[Root];
  double scale = total > 0 ? double(PlotWidth) / total : 0;

  Column<ContextId, std::size_t> depth(profile.size());
  std::vector<ContextId> drawn;
  std::size_t rows = 0, leftOut = 0;
  for (ContextId context : profile.contexts()) {
    depth[context] = depth[profile.parent(context)] + 1;
    if (inclusive[context] * scale < NarrowestBox ||
        depth[context] > MostRows) {
      leftOut += inclusive[context] > 0;
      continue;
    }
    drawn.push_back(context);
    rows = std::max(rows, depth[context]);
  }

  std::vector<std::string> heading{
      fmt::format("{}: {}", metric.name, description.format(total))};
  if (std::string command = commandOf(profile); !command.empty())
    heading.front() += " in " + command;
  if (leftOut > 0)
    heading.push_back(fmt::format("{} too narrow or too deep to draw",
                                  counted(leftOut, "context")));
  for (const std::string &warning : profile.metadata().warnings)
    heading.push_back("warning: " + warning);
  std::size_t floor =
      2 * Margin + heading.size() * LineHeight + rows * RowHeight;

  out << fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="monospace" font-size="12">
<rect width="100%" height="100%" fill="white"/>
)",
      Width, floor + Margin);
  for (std::size_t line = 0; line < heading.size(); ++line)
    out << fmt::format("<text x=\"{}\" y=\"{}\" {}>{}</text>\n", Margin,
                       (line + 1) * LineHeight,
                       line == 0 ? "font-weight=\"bold\"" : "fill=\"#555\"",
                       escapeXml(fit(heading[line], PlotWidth)));

  for (ContextId context : drawn) {
    const std::string &name = names[profile.frameId(context)];
    double x = Margin + start[context] * scale;
    double width = inclusive[context] * scale;
    std::size_t y = floor - depth[context] * RowHeight;
    out << fmt::format(
        R"(<g><title>{} ({}, {})</title>)"
        R"(<rect x="{:.2f}" y="{}" width="{:.2f}" height="{}" fill="{}"/>)",
        escapeXml(name), description.format(inclusive[context]),
        formatShare(inclusive[context], total), x, y,
        width > 2 ? width - 0.5 : width, RowHeight - 1,
        colourOf(profile.frame(context), name));
    if (std::string label = fit(name, width - 2 * Padding); !label.empty())
      out << fmt::format(R"(<text x="{:.2f}" y="{}">{}</text>)", x + Padding,
                         y + RowHeight - 5, escapeXml(label));
    out << "</g>\n";
  }
  out << "</svg>\n";
}

} // namespace bough
