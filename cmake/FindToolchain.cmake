# Finds the LLVMs that are installed. One of them is the default: the library
# links it, the wrappers run its Clang, and that Clang compiles Bough unless CC
# and CXX say otherwise. The runtime needs Clang's calling conventions.

# In the order of preference. The manual's figures were measured with the first.
set(BOUGH_LLVM_SUPPORTED 19 22 21 20 18)

set(BOUGH_LLVM_VERSION "" CACHE STRING "Major version of the default LLVM")
set(BOUGH_OTHER_LLVM_VERSIONS "${BOUGH_LLVM_SUPPORTED}" CACHE STRING
    "Further major versions to build the pass for, where they are installed")
set(BOUGH_LLVM_PATH "" CACHE STRING "Prefixes in which to look for LLVM first")

# Stops with the one message that a machine without some pieces gets.
function(bough_fail_for_lack_of)
  list(JOIN ARGN "\n  " pieces)
  message(FATAL_ERROR "Bough needs what this machine lacks:\n  ${pieces}\n"
    "With apt and root, `./dev setup` installs all that Bough needs. Anywhere "
    "else, activate the conda-forge environment that environment.yml describes; "
    "see docs/installing.md.")
endfunction()

# The compiler of a conda-forge environment brings its own C and C++ libraries,
# which do not mix with the machine's. So where the active environment is made
# for Bough, everything comes from there.
if(NOT DEFINED BOUGH_CONDA_PREFIX)
  set(prefix "$ENV{CONDA_PREFIX}")
  if(NOT prefix OR NOT EXISTS ${prefix}/bin/llvm-config OR NOT EXISTS ${prefix}/include/tsl)
    set(prefix "")
  endif()
  set(BOUGH_CONDA_PREFIX "${prefix}" CACHE PATH "The environment to take everything from")
endif()
if(BOUGH_CONDA_PREFIX)
  list(PREPEND CMAKE_PREFIX_PATH ${BOUGH_CONDA_PREFIX})
  list(APPEND CMAKE_IGNORE_PREFIX_PATH / /usr /usr/local)
  set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
  add_link_options(LINKER:-rpath,${BOUGH_CONDA_PREFIX}/lib)
endif()

function(_bough_is_whole_llvm result config)
  execute_process(COMMAND ${config} --version --prefix OUTPUT_VARIABLE answer ERROR_QUIET)
  if(NOT answer MATCHES "^${major}\\.[^\n]*\n([^\n]*)")
    set(${result} FALSE PARENT_SCOPE)
  elseif(NOT EXISTS ${CMAKE_MATCH_1}/bin/clang
         OR NOT EXISTS ${CMAKE_MATCH_1}/include/llvm/IR/Module.h)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Sets `out` to the prefix of LLVM `major`, with Clang and headers, or to nothing.
function(bough_find_llvm major out)
  set(where HINTS ${BOUGH_LLVM_PATH} ${BOUGH_CONDA_PREFIX})
  if(BOUGH_CONDA_PREFIX)
    list(APPEND where NO_DEFAULT_PATH)
  else()
    # Where Debian, Fedora, Arch and Gentoo keep their versions side by side.
    list(APPEND where PATHS /usr/lib/llvm-${major} /usr/lib64/llvm${major}
                            /usr/lib/llvm${major} /usr/lib/llvm/${major})
  endif()
  find_program(llvm_config NAMES llvm-config-${major} llvm-config NAMES_PER_DIR ${where}
               PATH_SUFFIXES bin VALIDATOR _bough_is_whole_llvm NO_CACHE)
  set(prefix "")
  if(llvm_config)
    execute_process(COMMAND ${llvm_config} --prefix OUTPUT_VARIABLE prefix
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
  endif()
  set(${out} "${prefix}" PARENT_SCOPE)
endfunction()

set(wanted ${BOUGH_LLVM_VERSION})
if(NOT wanted)
  set(wanted ${BOUGH_LLVM_SUPPORTED})
endif()
foreach(major IN LISTS wanted)
  bough_find_llvm(${major} BOUGH_LLVM_PREFIX)
  if(BOUGH_LLVM_PREFIX)
    set(BOUGH_LLVM_VERSION ${major} CACHE STRING "Major version of the default LLVM" FORCE)
    break()
  endif()
endforeach()
if(NOT BOUGH_LLVM_PREFIX)
  list(SORT wanted)
  list(JOIN wanted " or " wanted)
  bough_fail_for_lack_of("Clang and the headers of LLVM, in version ${wanted}")
endif()

# The default comes first.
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
