add_subdirectory(${PROJECT_SOURCE_DIR}/examples/library
                 ${PROJECT_BINARY_DIR}/examples/library)
add_subdirectory(${PROJECT_SOURCE_DIR}/lib/sharing/training
                 ${PROJECT_BINARY_DIR}/training)
add_subdirectory(fuzz)
add_subdirectory(python)
add_subdirectory(released)
add_subdirectory(unit)
add_subdirectory(views)
if(BOUGH_INSTALL)
  add_subdirectory(install)
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(BOUGH_LIT NAMES lit.py lit REQUIRED
             HINTS ${BOUGH_LLVM_PREFIX}/build/utils/lit)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# ctest runs the tests of the first two LLVMs. It runs those of the others too
# if it is given `-C EveryLLVM`, as by `./dev test-llvm`.
list(SUBLIST BOUGH_LLVM_FOUND 0 2 usual_versions)

# Runs the lit tests of one folder with the Clang and tools of one LLVM.
function(bough_lit_suite folder major)
  bough_find_llvm(${major} prefix)
  string(REGEX REPLACE ";?-D[a-z]+=" "-" suffix "${ARGN}")
  if(NOT major IN_LIST usual_versions)
    set(only CONFIGURATIONS EveryLLVM)
  endif()
  add_test(NAME ${folder}${suffix}-llvm${major} ${only}
           COMMAND Python3::Interpreter ${BOUGH_LIT} -sv --no-progress-bar
                   -Dllvm_major=${major} -Dllvm_prefix=${prefix} ${ARGN}
                   ${CMAKE_CURRENT_BINARY_DIR}/${folder})
endfunction()

add_custom_target(check-bough
  COMMAND Python3::Interpreter ${BOUGH_LIT} -sv
          -Dllvm_major=${BOUGH_LLVM_VERSION} -Dllvm_prefix=${BOUGH_LLVM_PREFIX}
          ${CMAKE_CURRENT_BINARY_DIR}/ir
  DEPENDS bough_pass_checked
  COMMENT "Running the pass's tests on IR"
  USES_TERMINAL)

foreach(folder commands differential formats ir machines measure runtime
               sharing)
  bough_lit_suite(${folder} ${BOUGH_LLVM_VERSION})
endforeach()
if(TARGET bough_rt_aarch64)
  bough_lit_suite(programs ${BOUGH_LLVM_VERSION} -Dmachine=aarch64)
endif()
if(TARGET bough-merge-mpi)
  bough_lit_suite(mpi ${BOUGH_LLVM_VERSION})
endif()
foreach(major IN LISTS BOUGH_LLVM_FOUND)
  foreach(folder cost driver pass programs)
    bough_lit_suite(${folder} ${major})
  endforeach()
  foreach(mode cost timed lines sharing with)
    bough_lit_suite(programs ${major} -Dmode=${mode})
  endforeach()
endforeach()

if(BOUGH_REPORT)
  add_subdirectory(report)
endif()

add_test(NAME speedscope-schema
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/formats/fetch-schema
                 ${CMAKE_CURRENT_BINARY_DIR}/speedscope-schema.json)
set_tests_properties(speedscope-schema PROPERTIES FIXTURES_SETUP schema)
set_tests_properties(formats-llvm${BOUGH_LLVM_VERSION}
                     PROPERTIES FIXTURES_REQUIRED schema)
