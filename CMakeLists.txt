cmake_minimum_required(VERSION 3.25)

include(cmake/FindToolchain.cmake)
project(Bough VERSION 0.2.0 LANGUAGES C CXX)

option(BOUGH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(BOUGH_INSTALL "Add the rules of `cmake --install`" ${PROJECT_IS_TOP_LEVEL})
option(BOUGH_MPI "Build bough-merge-mpi, if MPI is found" ON)
option(BOUGH_PYTHON "Build the Python module even without the tests" OFF)
option(BOUGH_REPORT "Build `bough report`, which takes Node.js and npm" ON)
option(BOUGH_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
  # The project around us does not decide how our files are named, and gets a
  # quick profiler although it names no type of build.
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  set(CMAKE_${type}_POSTFIX "")
  add_compile_options($<$<CONFIG:>:-O2>)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The build tree has the layout of an installation.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(BOUGH_RESOURCE_DIR ${PROJECT_BINARY_DIR}/lib/bough)

# Clang 19 warns of a deprecated call inside libstdc++ 12's std::stable_sort.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    -Wno-deprecated-declarations
                    $<$<BOOL:${BOUGH_WERROR}>:-Werror>)

if(EXISTS ${BOUGH_LLVM_PREFIX}/bin/ld.lld AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_link_options(-fuse-ld=lld)
endif()

# When Bough is built with Bough, the parts that make up the toolchain stay plain.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__BOUGH__ "" BOUGH_BUILT_WITH_BOUGH)
if(BOUGH_BUILT_WITH_BOUGH)
  set(BOUGH_UNINSTRUMENTED --bough-mode=off)
endif()

include(cmake/Dependencies.cmake)

add_library(bough_abi INTERFACE)
target_include_directories(bough_abi INTERFACE ${PROJECT_SOURCE_DIR})

include(cmake/Capture.cmake)

add_subdirectory(pass)
add_subdirectory(rt)
add_subdirectory(lib)
add_subdirectory(tools/bough)
add_subdirectory(tools/bough-cc)
add_subdirectory(tools/report)
if(BOUGH_MPI)
  add_subdirectory(tools/bough-merge-mpi)
endif()
if(BOUGH_PYTHON OR BOUGH_TESTS)
  add_subdirectory(tools/python)
endif()

# For a project that takes Bough through FetchContent or add_subdirectory.
file(STRINGS abi/Modes.def BOUGH_MODES REGEX "^BOUGH_MODE")
list(TRANSFORM BOUGH_MODES REPLACE "^[^\"]*\"([a-z]+)\".*" "\\1")
set_property(GLOBAL PROPERTY BOUGH_MODES ${BOUGH_MODES})
include(cmake/BoughInstrument.cmake)
list(TRANSFORM BOUGH_LLVM_FOUND PREPEND bough_pass_ OUTPUT_VARIABLE passes)
set_property(GLOBAL PROPERTY BOUGH_RESOURCE_DIR ${BOUGH_RESOURCE_DIR})
set_property(GLOBAL PROPERTY BOUGH_LLVM_FOUND ${BOUGH_LLVM_FOUND})
# Compiling waits for a custom target, but not for a library to be linked.
add_custom_target(bough_toolchain)
add_dependencies(bough_toolchain bough_pass ${passes} bough_rt bough_rt_static)

if(BOUGH_INSTALL)
  include(cmake/Install.cmake)
endif()

if(BOUGH_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
