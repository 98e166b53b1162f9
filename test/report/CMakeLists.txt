find_program(BOUGH_CHROMIUM chromium)
find_program(BOUGH_FIREFOX NAMES firefox-esr firefox)

function(add_browser_test browser)
  string(TOUPPER ${browser} variable)
  if(NOT BOUGH_${variable} AND NOT DEFINED ENV{${variable}})
    message(NOTICE "Bough: the report page is not tested in ${browser}, "
                   "which is not installed")
    return()
  endif()
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${browser})
  file(MAKE_DIRECTORY ${folder})
  add_test(NAME report-${browser}
           COMMAND ${BOUGH_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/run.mjs ${browser})
  set_tests_properties(report-${browser} PROPERTIES
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin
    WORKING_DIRECTORY ${folder})
endfunction()

add_browser_test(chromium)
add_browser_test(firefox)
