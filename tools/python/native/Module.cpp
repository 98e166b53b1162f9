#include "Binding.h"
#include "support/Text.h"

namespace bough::python {

static void bindError(py::module_ &module) {
  // The type has to outlive every call, so it is never released.
  static py::handle type = py::exception<Error>(module, "Error").release();
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Error &error) {
      PyErr_SetString(type.ptr(), printable(error.what()).c_str());
    }
  });
}

} // namespace bough::python

PYBIND11_MODULE(_native, module) {
  using namespace bough::python;
  module.attr("version") = BOUGH_VERSION;
  bindError(module);
  bindProfile(module);
  bindBuilder(module);
  bindCallGraph(module);
  bindComparing(module);
  bindViews(module);
}
