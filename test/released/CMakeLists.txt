set(run ${Python_EXECUTABLE} -B)
set(parts declarations options json python)
if(BOUGH_INSTALL)
  list(APPEND parts symbols)
  add_test(NAME exports
           COMMAND ${run} ${CMAKE_CURRENT_SOURCE_DIR}/exports.py ${PROJECT_BINARY_DIR})
endif()
add_test(NAME released
         COMMAND ${run} ${CMAKE_CURRENT_SOURCE_DIR}/surface.py check
                 ${PROJECT_BINARY_DIR} ${parts})
add_test(NAME released-notices-losses
         COMMAND ${run} ${CMAKE_CURRENT_SOURCE_DIR}/test_surface.py ${PROJECT_BINARY_DIR})
