#ifndef BOUGH_TOOLS_VERDICTTEXT_H
#define BOUGH_TOOLS_VERDICTTEXT_H

#include "Comparing.h"
#include "bough/Explanation.h"

namespace bough::cli {

/// Prints the pieces of a verdict, as text or as Markdown.
class VerdictText {
public:
  VerdictText(const Presenter &show, bool markdown, RowLimit limit)
      : Shown(show), Markdown(markdown), Limit(limit) {}

  /// `rest` follows on the same line, and does not stand out.
  void heading(const std::string &text, const std::string &rest = "") const;
  void table(const Table &rows) const;
  /// Prints the places that became dearer and then those that became cheaper,
  /// each with its share of the change of `whole`.
  void places(const Explanation &explanation, const Delta &whole) const;
  void remarks(std::span<const std::string> sentences) const;

private:
  std::string describe(const Place &place) const;
  void list(std::span<const Place> places, const char *title,
            const Delta &whole) const;

  const Presenter &Shown;
  bool Markdown;
  RowLimit Limit;
};

/// "1,000 -> 1,123 (+12.3%)"
std::string formatTransition(const Delta &cost);
/// "+12.3%", with as many decimals as it takes to see a change of a percent.
std::string formatFinely(const Delta &cost);

} // namespace bough::cli

#endif
