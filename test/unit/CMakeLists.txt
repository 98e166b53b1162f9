find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(bough-unit ${sources})
set_target_properties(bough-unit PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(bough-unit PRIVATE -O0)
set_source_files_properties(IOTest.cpp MetricsTest.cpp PROPERTIES COMPILE_DEFINITIONS
  BOUGH_TEST_INPUTS="${PROJECT_SOURCE_DIR}/test/commands/Inputs")
target_link_libraries(bough-unit PRIVATE bough_for_tests GTest::gtest_main rapidcheck)
add_test(NAME unit COMMAND bough-unit --gtest_brief=1)
