# A user's project. It takes Bough from REPOSITORY, or else finds it installed.
cmake_minimum_required(VERSION 3.20)
project(Shapes C CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Bough GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(Bough)
else()
  find_package(Bough 0.1 REQUIRED)
endif()

add_library(area SHARED area.c)
add_library(count STATIC count.c)
add_executable(shapes main.cpp)
target_include_directories(shapes SYSTEM PRIVATE vendor)
target_link_libraries(shapes area count)
bough_instrument(area IGNORE ignore.txt)
bough_instrument(count)
bough_instrument(shapes MODE timed)

# Not instrumented, though its libraries are.
add_executable(plain main.cpp)
target_include_directories(plain PRIVATE vendor)
target_link_libraries(plain PRIVATE count area)

add_executable(total total.cpp)
target_link_libraries(total PRIVATE Bough::bough)

enable_testing()
foreach(test RANGE 1 4)
  add_test(NAME shapes-${test} COMMAND shapes)
endforeach()
add_custom_target(profile COMMAND Bough::command record -- $<TARGET_FILE:shapes>)
