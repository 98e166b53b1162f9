// Keeps ccache from handing out an object that Bough would build differently.
//
// ccache sees the wrapper's command, and not what the wrapper adds. So it does
// not know that an object depends on the lists, the plugin and the Clang behind
// the wrapper, nor that it holds the path of its checkout even without -g.
// But ccache does run the wrapper to preprocess the source, and hashes the
// result. The wrapper puts a hash of those things into it, as a line marker.
//
// The marker names a file that does not exist. That keeps ccache from using its
// direct mode next time, in which it would not run the wrapper at all.

#ifndef BOUGH_TOOLS_CC_CACHEKEY_H
#define BOUGH_TOOLS_CC_CACHEKEY_H

#include "tools/bough-cc/Options.h"
#include "tools/bough-cc/Plan.h"

#include <filesystem>

namespace bough::cc {

bool isRunByCcache();

/// The options that make the preprocessor print the marker.
Words cacheKeyOptions(const Options &options, const Plan &plan,
                      const Compilation &compilation,
                      const std::filesystem::path &resources);

} // namespace bough::cc

#endif
