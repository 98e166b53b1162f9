#include "import/Unread.h"

#include "import/Json.h"

#include <deque>
#include <fmt/format.h>
#include <re2/re2.h>

namespace bough {
namespace {

struct Signature {
  /// Matches the first bytes. `\s*` lets blank lines precede a text.
  const char *pattern;
  std::string_view format, remedy;
};

constexpr std::string_view ConvertWithPprof =
    "convert it with `pprof -proto BINARY PROFILE > profile.pb.gz`";
constexpr std::string_view Unpack =
    "unpack it first, as only gzip and zstd are read directly";

constexpr Signature Signatures[] = {
    {R"(\x7fELF)", "a program, not a profile", "run it with `bough record`"},
    // The words 0, 3 and 0, of 32 or 64 bits and in either order of bytes.
    {R"(\0{4}\x03\0{7}|\0{7}\x03\0{4}|\0{8}\x03\0{15}|\0{15}\x03\0{8})",
     "a CPU profile in gperftools' old format", ConvertWithPprof},
    {R"(\s*(heap profile: |--- (heapz|growthz|contentionz|threadz) ))",
     "a profile in the old text format of gperftools and Go", ConvertWithPprof},
    {R"(\s*(--- (contention|mutex):|\w+ profile: total \d))",
     "a profile in Go's text format", "fetch it again without `debug=1`"},
    {R"(\s*heap_v2/\d)", "a heap profile of jemalloc",
     "convert it with `jeprof --collapsed BINARY PROFILE`"},
    {R"(\s*(#.*\s+)*# mode: full\b|\s*(#.*\s+)*P\d+;T.* -?\d+,[01],-?\d+\s)",
     "a profile in Austin's full mode, with several values for each stack",
     "record it without --full"},
    {R"(MOJ[\x01-\x09])", "a profile in Austin's binary format",
     "convert it with `mojo2austin`"},
    {R"(gmon[\0\x01])", "a profile for gprof",
     "read it with `gprof`, or run the program with `bough record`"},
    {R"(\x81rforpl\xff|\xfflprofi\x81)", "a profile for LLVM's optimizer",
     "read it with `llvm-profdata show`, or build with bough-cc"},
    {R"(\s*desc: .*\s+cmd: .*\s+time_unit: )", "a profile of Massif",
     "run Massif with --xtree-memory=full, and read its .kcg file"},
    {R"(\s*(#.*\s+)*#\s+(Children|Overhead)\s)", "the output of `perf report`",
     "read perf.data itself, or the output of `perf script`"},
    {R"(\s*(jdk\.\w+ \{|<\?xml.*\s*<recording\b))",
     "a Java recording that was printed as text or XML",
     "read the .jfr file itself, or print it with --json"},
    {R"(\s*v8-version,\d)", "a log of `node --prof`",
     "record with `node --cpu-prof`"},
    {R"(go 1\.\d+ trace\0)", "an execution trace of Go",
     "make a profile of it with `go tool trace -pprof=TYPE`"},
    {R"(\xfd7zXZ\0)", "a file compressed with xz", Unpack},
    {R"(BZh\d1AY&SY)", "a file compressed with bzip2", Unpack},
    {R"(PK\x03\x04)", "a zip archive", Unpack},
    {R"((?s:.{257})ustar[\0 ])", "a tar archive", "unpack it first"},
    {R"(([\t-~]\0){4}|(\0[\t-~]){4})", "UTF-16 without a byte order mark",
     "save it as UTF-8"},
};

std::string explain(std::string_view format, std::string_view remedy) {
  return fmt::format("this is {}; {}", format, remedy);
}

} // namespace

std::string explainUnread(std::string_view head, bool isWhole) {
  static const std::deque<RE2> patterns = [] {
    std::deque<RE2> compiled;
    for (const Signature &signature : Signatures)
      compiled.emplace_back(signature.pattern, RE2::Latin1);
    return compiled;
  }();
  for (std::size_t row = 0; row < patterns.size(); ++row)
    if (re2::StringPiece text(head.data(), head.size());
        RE2::Consume(&text, patterns[row]))
      return explain(Signatures[row].format, Signatures[row].remedy);
  if (JsonReader::has(head, {"meta/interval", "threads/*/stackTable"}))
    return explain(
        "a profile for the Firefox Profiler",
        "open it there, or record the program with `perf record -g`");
  if (JsonReader::has(head, {"snapshot/meta/node_fields"}))
    return explain("a snapshot of V8's heap", "open it in Chrome's DevTools");
  return JsonReader::syntaxErrorIn(head, isWhole);
}

} // namespace bough
