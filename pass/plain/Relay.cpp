#include "pass/plain/Relay.h"

#include "llvm/IR/DiagnosticInfo.h"

using namespace llvm;

namespace bough {
namespace {

bool isAboutMachineCode(const DiagnosticInfo &diagnostic) {
  return is_contained({DK_StackSize, DK_DontCall}, diagnostic.getKind());
}

/// Stands in front of Clang's handler.
class Relay : public DiagnosticHandler {
public:
  Relay(std::unique_ptr<DiagnosticHandler> host, std::unique_ptr<Trial> trial,
        OptimizationLevel level, bool aboutProfile)
      : host(std::move(host)), plain(std::move(trial)), level(level),
        aboutProfile(aboutProfile) {
    if (plain)
      plain->listen([this](const DiagnosticInfo &diagnostic) {
        if (isRelayed(diagnostic))
          this->host->handleDiagnostics(diagnostic);
      });
  }

  bool handleDiagnostics(const DiagnosticInfo &diagnostic) override {
    if (!isRelayed(diagnostic))
      return host->handleDiagnostics(diagnostic);
    if (plain && isAboutMachineCode(diagnostic))
      std::exchange(plain, nullptr)->generateCode(level);
    return true;
  }

  bool isAnalysisRemarkEnabled(StringRef pass) const override {
    return host->isAnalysisRemarkEnabled(pass);
  }
  bool isMissedOptRemarkEnabled(StringRef pass) const override {
    return host->isMissedOptRemarkEnabled(pass);
  }
  bool isPassedOptRemarkEnabled(StringRef pass) const override {
    return host->isPassedOptRemarkEnabled(pass);
  }
  bool isAnyRemarkEnabled() const override {
    return host->isAnyRemarkEnabled();
  }

private:
  bool isRelayed(const DiagnosticInfo &diagnostic) const {
    return diagnostic.getKind() == DK_OptimizationFailure ||
           isAboutMachineCode(diagnostic) ||
           (aboutProfile && isAboutProfile(diagnostic));
  }

  std::unique_ptr<DiagnosticHandler> host;
  std::unique_ptr<Trial> plain;
  OptimizationLevel level;
  bool aboutProfile;
};

} // namespace

bool isAboutProfile(const DiagnosticInfo &diagnostic) {
  return is_contained({DK_PGOProfile, DK_SampleProfile, DK_MisExpect},
                      diagnostic.getKind());
}

void relayDiagnostics(LLVMContext &context, std::unique_ptr<Trial> plain,
                      OptimizationLevel level, bool aboutProfile) {
  context.setDiagnosticHandler(std::make_unique<Relay>(
      context.getDiagnosticHandler(), std::move(plain), level, aboutProfile));
}

} // namespace bough
