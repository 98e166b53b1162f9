# An ordinary build only compiles the target; `run` builds it with libFuzzer.
option(BOUGH_FUZZ "Link the fuzz target; CMAKE_CXX_FLAGS must instrument" OFF)

if(BOUGH_FUZZ)
  add_executable(bough-fuzz FuzzReader.cpp)
  target_link_options(bough-fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(bough-fuzz OBJECT FuzzReader.cpp)
  target_compile_options(bough-fuzz PRIVATE -O0)
endif()
target_link_libraries(bough-fuzz PRIVATE bough_for_tests)
