#include "Git.h"

#include "Reading.h"
#include "support/Text.h"

#include <cstdio>

namespace bough::cli {

/// The lines that git prints. A shell reads `arguments`, so they hold no input.
static std::vector<std::string> git(const std::string &arguments) {
  FILE *pipe = popen(("git " + arguments + " 2>/dev/null").c_str(), "r");
  if (!pipe)
    return {};
  std::string output;
  char buffer[4096];
  while (std::size_t bytes = std::fread(buffer, 1, sizeof buffer, pipe))
    output.append(buffer, bytes);
  pclose(pipe);

  std::vector<std::string> lines;
  for (std::string_view rest = output; !rest.empty();)
    lines.emplace_back(takeUntil(rest, '\n'));
  return lines;
}

std::string currentCommit() {
  std::vector<std::string> lines = git("rev-parse --verify --quiet HEAD");
  return lines.empty() ? "" : lines.front();
}

Properties describeCheckout() {
  std::vector<std::string> lines =
      git("log -1 --no-show-signature --format=%ct%n%s%n%P HEAD --");
  if (lines.size() != 3)
    return {};
  Properties properties{
      {checkout::Committed,
       describeTime(std::atoll(lines[0].c_str()) * 1'000'000'000)},
      {checkout::Subject, lines[1]}};
  if (!lines[2].empty())
    properties[checkout::Parent] = lines[2].substr(0, lines[2].find(' '));
  if (!git("--no-optional-locks status --porcelain -uno").empty())
    properties[checkout::Modified] = "yes; files differ from the commit";
  return properties;
}

std::vector<std::string> listCommits() {
  return git("rev-list --date-order --all");
}

} // namespace bough::cli
