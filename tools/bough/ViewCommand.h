#ifndef BOUGH_TOOLS_VIEWCOMMAND_H
#define BOUGH_TOOLS_VIEWCOMMAND_H

#include "Presenter.h"
#include "Reading.h"

#include <iostream>

namespace bough::cli {

/// A command that asks the library for one view of its inputs, and shows the
/// `Answer` as text or as JSON.
template <typename Answer>
class ViewCommand : public Command {
public:
  void declare(Options &options) final {
    declareOwn(options);
    Appearance.declare(options);
    Sources.declare(options);
  }

  int run() final {
    const Answer answer = read(Sources);
    printWarnings(answer.profile.metadata());
    if (Appearance.json)
      writeJson(std::cout, answer, Appearance.spelling());
    else
      print(answer, Presenter(answer, Appearance), std::cout);
    return Done;
  }

protected:
  virtual void declareOwn(Options &options) = 0;
  virtual Answer read(const Inputs &inputs) = 0;
  virtual void print(const Answer &answer, const Presenter &show,
                     std::ostream &out) = 0;

  bool collapses() const {
    return Sources.selection().system == SystemFrames::Collapse;
  }

  Presentation Appearance;

private:
  Inputs Sources{Answer::UsualSystem};
};

} // namespace bough::cli

#endif
