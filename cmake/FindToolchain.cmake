# Finds the LLVM that Bough is built with, and makes its Clang the default
# compiler: the runtime needs Clang's calling conventions.

set(BOUGH_LLVM_VERSION 19 CACHE STRING "Major version of the default LLVM")
set(BOUGH_OTHER_LLVM_VERSIONS 22 CACHE STRING
    "Further major versions to build the pass for, where they are installed")

# Sets `out` to the installation prefix of LLVM `major`, or to nothing.
function(bough_find_llvm major out)
  set(${out} "" PARENT_SCOPE)
  find_program(config NAMES llvm-config-${major} llvm-config NO_CACHE)
  if(NOT config)
    return()
  endif()
  execute_process(COMMAND ${config} --version OUTPUT_VARIABLE version)
  execute_process(COMMAND ${config} --prefix OUTPUT_VARIABLE prefix
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(version MATCHES "^${major}\\." AND EXISTS ${prefix}/bin/clang
     AND EXISTS ${prefix}/include/llvm/IR/Module.h)
    set(${out} ${prefix} PARENT_SCOPE)
  endif()
endfunction()

bough_find_llvm(${BOUGH_LLVM_VERSION} BOUGH_LLVM_PREFIX)
if(NOT BOUGH_LLVM_PREFIX)
  message(FATAL_ERROR "Bough needs Clang ${BOUGH_LLVM_VERSION} and the headers "
                      "of LLVM ${BOUGH_LLVM_VERSION}; `./dev setup` installs them")
endif()

set(BOUGH_LLVM_FOUND ${BOUGH_LLVM_VERSION})
foreach(major IN LISTS BOUGH_OTHER_LLVM_VERSIONS)
  bough_find_llvm(${major} prefix)
  if(prefix AND NOT major IN_LIST BOUGH_LLVM_FOUND)
    list(APPEND BOUGH_LLVM_FOUND ${major})
  endif()
endforeach()

if(NOT CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
  set(CMAKE_C_COMPILER ${BOUGH_LLVM_PREFIX}/bin/clang)
endif()
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  set(CMAKE_CXX_COMPILER ${BOUGH_LLVM_PREFIX}/bin/clang++)
endif()
