#include "pass/Spellings.h"

#include "abi/Shorten.h"
#include "pass/Structors.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace bough {
namespace {

/// The parts of a C++ name. They are empty for any other.
class DemangledName {
public:
  explicit DemangledName(StringRef mangled)
      : mangled(mangled),
        valid(mangled.starts_with("_Z") &&
              !parser.partialDemangle(this->mangled.c_str()) &&
              parser.isFunction()) {}

  /// Has no return type and no parameters.
  std::string qualified() const { return part(&Parser::getFunctionName); }
  std::string parameters() const {
    return part(&Parser::getFunctionParameters);
  }
  bool isLambda() const {
    const std::string scope = part(&Parser::getFunctionDeclContextName);
    return part(&Parser::getFunctionBaseName) == "operator()" &&
           (StringRef(scope).contains("$_") ||
            StringRef(scope).contains("'lambda"));
  }

private:
  using Parser = ItaniumPartialDemangler;

  std::string part(char *(Parser::*get)(char *, size_t *) const) const {
    char *text = valid ? (parser.*get)(nullptr, nullptr) : nullptr;
    std::string result = text ? text : "";
    std::free(text);
    return result;
  }

  std::string mangled;
  Parser parser;
  bool valid;
};

void add(SmallVectorImpl<std::string> &names, std::string name) {
  if (!name.empty() && !is_contained(names, name))
    names.push_back(std::move(name));
}

} // namespace

Spellings::Spellings(const Function &function) {
  const std::string frame = frameNameOf(function);
  full = demangle(frame);

  const DemangledName name(function.getName());
  add(bare, function.getName().str());
  add(bare, frame);
  add(bare, name.qualified());
  add(bare, name.qualified() + name.parameters());
  // A name that cannot be shortened may still have its return type.
  if (std::string shortName = abi::shorten(full); shortName != full)
    add(bare, std::move(shortName));

  for (const abi::NameDetail detail : abi::MoreDetail)
    add(shortened, abi::shorten(full, detail));
}

bool isLambda(const Function &function) {
  return DemangledName(function.getName()).isLambda();
}

} // namespace bough
