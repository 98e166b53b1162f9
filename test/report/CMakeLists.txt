find_program(BOUGH_CHROMIUM chromium)
if(NOT BOUGH_CHROMIUM AND NOT DEFINED ENV{CHROMIUM})
  message(NOTICE "Bough: without Chromium, the report page is not tested")
  return()
endif()

add_test(NAME report
         COMMAND ${BOUGH_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/run.mjs)
set_tests_properties(report PROPERTIES
  ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin
  WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
