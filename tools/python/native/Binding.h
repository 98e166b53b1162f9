// bough._native: the library, in plain tuples and arrays. The classes that
// users see are written in Python on top of it; _native.pyi gives these types.
//
// The library trusts its caller with ids. Python is not trusted, so every
// number that comes from there becomes an id through checkedId().

#ifndef BOUGH_PYTHON_BINDING_H
#define BOUGH_PYTHON_BINDING_H

#include "bough/Profile.h"

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace bough::python {

namespace py = pybind11;

void bindBuilder(py::module_ &module);
void bindCallGraph(py::module_ &module);
void bindComparing(py::module_ &module);
void bindProfile(py::module_ &module);
void bindViews(py::module_ &module);

using Text = const std::string &;

/// Lets other threads run during a call, which must not touch Python.
using Unlocked = py::call_guard<py::gil_scoped_release>;

/// The same for a part of a call.
template <typename Work>
auto unlocked(Work work) {
  py::gil_scoped_release released;
  return work();
}

/// Raises IndexError unless `index` is a row of a table with `size` rows.
template <typename IdType>
IdType checkedId(std::int64_t index, std::size_t size) {
  if (index < 0 || std::cmp_greater_equal(index, size))
    throw py::index_error("the id " + std::to_string(index) +
                          " is out of range");
  return IdType(index);
}

/// An id as Python sees it, where none is -1.
template <typename Tag>
std::int32_t indexOf(Id<Tag> id) {
  return static_cast<std::int32_t>(id.index);
}

/// Names may be any bytes. Those that are not UTF-8 are kept as in file names.
inline py::str text(std::string_view bytes) {
  PyObject *decoded =
      PyUnicode_DecodeUTF8(bytes.data(), bytes.size(), "surrogateescape");
  if (!decoded)
    throw py::error_already_set();
  return py::reinterpret_steal<py::str>(decoded);
}

template <typename Rows, typename Convert>
py::list listOf(const Rows &rows, Convert convert) {
  py::list list;
  for (const auto &row : rows)
    list.append(convert(row));
  return list;
}

/// A read-only array over what `owner` holds, which lives as long as any view.
template <typename Owner, typename View>
py::array arrayOver(Owner owner, View view) {
  auto held = std::make_unique<Owner>(std::move(owner));
  const auto &column = view(*held);
  py::capsule base(held.get(),
                   [](void *object) { delete static_cast<Owner *>(object); });
  held.release();
  py::array array(column.size(), column.data(), base);
  array.attr("setflags")(py::arg("write") = false);
  return array;
}

template <typename T>
py::array arrayOf(std::vector<T> values) {
  return arrayOver(std::move(values),
                   [](const auto &column) -> const auto & { return column; });
}

} // namespace bough::python

#endif
