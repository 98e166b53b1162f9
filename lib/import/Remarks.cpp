// Reads LLVM's optimization remarks: https://llvm.org/docs/Remarks.html

#include "import/Remarks.h"

#include "bough/Error.h"
#include "support/Text.h"

#include "llvm/Remarks/Remark.h"
#include "llvm/Remarks/RemarkParser.h"
#include "llvm/Support/MemoryBuffer.h"

#include <filesystem>
#include <set>

namespace fs = std::filesystem;

namespace bough {
namespace {

struct Verdicts {
  using Place = MissedLoops::key_type;

  void read(const std::string &path) {
    const auto fail = [&](const std::string &cause) {
      throw Error(path + ": cannot read optimization remarks: " +
                  cause.substr(0, cause.find('\n')));
    };
    const auto file = llvm::MemoryBuffer::getFile(path);
    if (!file)
      fail(file.getError().message());
    auto parser = llvm::remarks::createRemarkParser(llvm::remarks::Format::YAML,
                                                    (*file)->getBuffer());
    if (!parser)
      fail(toString(parser.takeError()));
    std::string reason;
    while (!(*file)->getBuffer().trim().empty()) {
      auto remark = (*parser)->next();
      if (remark) {
        note(**remark, reason);
      } else if (remark.errorIsA<llvm::remarks::EndOfFileError>()) {
        return consumeError(remark.takeError());
      } else {
        fail(toString(remark.takeError()));
      }
    }
  }

  /// The vectorizer first remarks on its reason, at the line of the obstacle,
  /// and then gives its verdict, at the line of the loop. `reason` carries the
  /// one over to the other.
  void note(const llvm::remarks::Remark &remark, std::string &reason) {
    using llvm::remarks::Type;
    if (remark.PassName != "loop-vectorize")
      return;
    const std::string text = remark.getArgsAsMsg();
    llvm::StringRef message = llvm::StringRef(text).split('\n').first;
    message.consume_front("loop not vectorized: ");
    const bool isVerdict =
        remark.RemarkType == Type::Passed || remark.RemarkType == Type::Missed;
    if (reason.empty() && remark.RemarkName != "MissedDetails")
      reason = message;
    if (!isVerdict)
      return;
    const std::string why = std::exchange(reason, "");
    if (!remark.Loc || remark.RemarkName.starts_with("Interleav"))
      return;
    const Place place{baseName(remark.Loc->SourceFilePath),
                      remark.Loc->SourceLine};
    if (remark.RemarkType == Type::Passed)
      vectorized.insert(place);
    else
      missed.try_emplace(place, why.empty() ? "no reason given" : why);
  }

  MissedLoops missed;
  std::set<Place> vectorized;
};

} // namespace

MissedLoops readMissedLoops(std::span<const std::string> paths) {
  Verdicts verdicts;
  for (const std::string &path : paths) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
      verdicts.read(path);
      continue;
    }
    std::set<std::string> files;
    for (const auto &entry : fs::recursive_directory_iterator(
             path, fs::directory_options::skip_permission_denied, error))
      if (entry.path().native().ends_with(".opt.yaml"))
        files.insert(entry.path());
    if (files.empty())
      throw Error(path + ": holds no *.opt.yaml; compile a plain build with "
                         "-fsave-optimization-record");
    for (const std::string &file : files)
      verdicts.read(file);
  }
  // A loop that is inlined in several places may be vectorized in only some. It
  // is not reported then.
  std::erase_if(verdicts.missed, [&](const auto &loop) {
    return verdicts.vectorized.contains(loop.first);
  });
  return verdicts.missed;
}

} // namespace bough
