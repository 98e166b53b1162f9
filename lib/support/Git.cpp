#include "support/Git.h"

#include "support/Quantities.h"
#include "support/Subprocess.h"
#include "support/Text.h"

namespace bough {

/// The lines that git prints.
static std::vector<std::string> git(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "git");
  std::string output;
  try {
    Subprocess child(arguments, {.capture = true});
    char buffer[4096];
    while (std::size_t bytes = child.read(buffer, sizeof buffer))
      output.append(buffer, bytes);
    child.wait();
  } catch (const SpawnError &) {
    return {};
  }

  std::vector<std::string> lines;
  for (std::string_view rest = output; !rest.empty();)
    lines.emplace_back(takeUntil(rest, '\n'));
  return lines;
}

std::string currentCommit() {
  std::vector<std::string> lines =
      git({"rev-parse", "--verify", "--quiet", "HEAD"});
  return lines.empty() ? "" : lines.front();
}

std::map<std::string, std::string> describeCheckout() {
  std::vector<std::string> lines = git({"log", "-1", "--no-show-signature",
                                        "--format=%ct%n%s%n%P", "HEAD", "--"});
  if (lines.size() != 3)
    return {};
  std::map<std::string, std::string> properties{
      {checkout::Committed,
       formatDate(std::atoll(lines[0].c_str()) * 1'000'000'000)},
      {checkout::Subject, lines[1]}};
  if (!lines[2].empty())
    properties[checkout::Parent] = lines[2].substr(0, lines[2].find(' '));
  if (!git({"--no-optional-locks", "status", "--porcelain", "-uno"}).empty())
    properties[checkout::Modified] = "yes; files differ from the commit";
  return properties;
}

std::vector<std::string> listCommits() {
  return git({"rev-list", "--date-order", "--all"});
}

} // namespace bough
