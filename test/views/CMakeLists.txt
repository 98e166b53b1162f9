add_executable(bough-show-view ShowView.cpp)
target_link_libraries(bough-show-view PRIVATE Bough::bough)
set_target_properties(bough-show-view PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME views-agree
         COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_agreement.py
                 ${PROJECT_BINARY_DIR})
set_tests_properties(views-agree PROPERTIES
  ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
