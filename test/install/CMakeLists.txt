set(BOUGH_CLANG ${BOUGH_LLVM_PREFIX}/bin/clang CACHE INTERNAL "For common.sh")

set(tests)
# A build that needs another Bough's runtime is not one to ship.
if(NOT BOUGH_BUILT_WITH_BOUGH)
  list(APPEND tests moved)
  if(EXISTS /etc/debian_version AND NOT BOUGH_CONDA_PREFIX)
    list(APPEND tests deb)
  endif()
endif()
if(EXISTS ${PROJECT_SOURCE_DIR}/.git)
  list(APPEND tests clone pip)
endif()
foreach(test IN LISTS tests)
  add_test(NAME install-${test}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${test} ${PROJECT_BINARY_DIR})
endforeach()
