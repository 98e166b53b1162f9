# Only fitting needs LIBLINEAR. To apply the model is a few dot products.
find_library(BOUGH_LIBLINEAR linear)
if(NOT BOUGH_LIBLINEAR)
  message(NOTICE "Bough: without LIBLINEAR, the classifier cannot be refitted")
  return()
endif()
add_executable(bough-fit Examples.cpp Fit.cpp)
target_link_libraries(bough-fit PRIVATE bough_for_tests ${BOUGH_LIBLINEAR})
target_compile_options(bough-fit PRIVATE -O0)
set_target_properties(bough-fit PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/training)
