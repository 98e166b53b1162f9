# Manual pages and completion scripts are printed by the programs that they
# describe, and so cannot fall behind them.

set(BOUGH_SHARE_DIR ${PROJECT_BINARY_DIR}/share)
# If Bough is built with Bough, these runs leave their recordings out of the way.
set(BOUGH_UNRECORDED
    ${CMAKE_COMMAND} -E env BOUGH_OUTPUT=${PROJECT_BINARY_DIR}/CMakeFiles/bough.out)

# Whenever `target` is linked, stores what it prints for ARGN as share/`file`.
function(bough_capture target file)
  cmake_path(GET file PARENT_PATH folder)
  add_custom_command(TARGET ${target} POST_BUILD VERBATIM
    COMMAND ${CMAKE_COMMAND} -E make_directory ${BOUGH_SHARE_DIR}/${folder}
    COMMAND ${BOUGH_UNRECORDED} $<TARGET_FILE:${target}> ${ARGN}
            > ${BOUGH_SHARE_DIR}/${file})
endfunction()
