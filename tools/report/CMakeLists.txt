if(NOT BOUGH_REPORT)
  set_source_files_properties(../bough/commands/Report.cpp
                              TARGET_DIRECTORY bough
                              PROPERTIES HEADER_FILE_ONLY ON)
  return()
endif()

set(manifest .npmrc package.json package-lock.json)
list(TRANSFORM manifest PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(install ${BOUGH_NPM} ci --prefer-offline --loglevel=error)

# Bundling takes only dagre and esbuild, and leaves the source tree alone.
add_custom_command(
  OUTPUT packages.stamp
  COMMAND ${CMAKE_COMMAND} -E copy ${manifest} .
  COMMAND ${install} --omit=dev
  COMMAND ${CMAKE_COMMAND} -E touch packages.stamp
  DEPENDS ${manifest}
  COMMENT "Installing the packages of the report page")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
add_custom_command(
  OUTPUT Page.cpp
  COMMAND ${BOUGH_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/bundle.mjs Page.cpp
  DEPENDS bundle.mjs ${sources} ${CMAKE_CURRENT_BINARY_DIR}/packages.stamp
  COMMENT "Bundling the report page")

# The page, and what works out the data that goes into it.
file(GLOB data CONFIGURE_DEPENDS data/*.cpp)
add_library(bough_page STATIC ${CMAKE_CURRENT_BINARY_DIR}/Page.cpp ${data})
target_include_directories(bough_page PUBLIC .)
target_link_libraries(bough_page PRIVATE bough_for_tools ZLIB::ZLIB)
target_link_libraries(bough PRIVATE bough_page)

# The tools of the tests and linters go beside the sources, where tsc and
# editors look for them.
if(BOUGH_TESTS)
  set(stamp ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/.stamp)
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} -E compare_files package-lock.json ${stamp} ||
            ${install} --include=dev
    COMMAND ${CMAKE_COMMAND} -E copy package-lock.json ${stamp}
    DEPENDS ${manifest}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Installing the tools that check the report page")
  add_custom_target(report-tools ALL DEPENDS ${stamp})
endif()
