// What git knows of the working folder. Without git or a repository, all
// results are empty.

#ifndef BOUGH_SUPPORT_GIT_H
#define BOUGH_SUPPORT_GIT_H

#include <map>
#include <string>
#include <vector>

namespace bough {

/// The properties of a run that describe its commit.
namespace checkout {
/// When it was committed, as "2024-05-01 12:00:00 UTC", which sorts by time.
inline const std::string Committed = "committed";
inline const std::string Parent = "parent"; ///< The first, if there is one.
inline const std::string Subject = "subject";
/// Present if tracked files differed from the commit.
inline const std::string Modified = "modified";
} // namespace checkout

/// The commit that is checked out.
std::string currentCommit();

/// The `checkout` properties of that commit.
std::map<std::string, std::string> describeCheckout();

/// All commits of all branches, each before its parents.
std::vector<std::string> listCommits();

} // namespace bough

#endif
