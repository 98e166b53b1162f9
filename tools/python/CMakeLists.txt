# Builds the package `bough` into python/ of the build tree. pip installs it.

# Of several interpreters, take one that can import the result.
function(bough_has_numpy result interpreter)
  execute_process(COMMAND ${interpreter} -c "import numpy"
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(Python_EXECUTABLE python3 VALIDATOR bough_has_numpy REQUIRED)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_path(BOUGH_PYBIND11_DIR pybind11/pybind11.h REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/bough)
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
Python_add_library(bough_python MODULE WITH_SOABI ${sources})
set_target_properties(bough_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden)
target_compile_definitions(bough_python PRIVATE BOUGH_VERSION="${PROJECT_VERSION}")
target_compile_options(bough_python PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_include_directories(bough_python SYSTEM PRIVATE ${BOUGH_PYBIND11_DIR})
target_link_libraries(bough_python PRIVATE bough_for_tools)
# The process may hold another LLVM, such as Numba's.
target_link_options(bough_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)

file(GLOB files CONFIGURE_DEPENDS bough/*.py bough/*.pyi bough/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS files)
  configure_file(${file} ${package} COPYONLY)
endforeach()
