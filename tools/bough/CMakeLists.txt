# What bough-merge-mpi takes too.
set(shared LiveRuns.cpp ManualPage.cpp Options.cpp Process.cpp Reading.cpp
           Storing.cpp Terminal.cpp)
add_library(bough_cli STATIC ${shared})
target_compile_definitions(bough_cli PUBLIC BOUGH_VERSION="${PROJECT_VERSION}")
target_include_directories(bough_cli PUBLIC .)
target_link_libraries(bough_cli PUBLIC bough_abi bough_for_tools
                                PRIVATE CLI11::CLI11)
# LLVM's archives ask for libraries, such as Z3, that our part of them never calls.
target_link_options(bough_cli INTERFACE LINKER:--as-needed)

# The work is done in the library. Here, optimizing would only slow the build.
target_compile_options(bough_cli PUBLIC $<$<NOT:$<CONFIG:Debug>>:-O1>)
set_source_files_properties(Options.cpp PROPERTIES COMPILE_OPTIONS -O0)

# Commands register themselves, so a new one is only a new file.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS
     RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${shared})
add_executable(bough ${sources})
add_executable(Bough::command ALIAS bough)
target_link_libraries(bough PRIVATE bough_cli)

bough_capture(bough bash-completion/completions/bough completion bash)
bough_capture(bough fish/vendor_completions.d/bough.fish completion fish)
bough_capture(bough zsh/site-functions/_bough completion zsh)
add_custom_command(TARGET bough POST_BUILD VERBATIM
  COMMAND ${BOUGH_UNRECORDED} $<TARGET_FILE:bough> manual ${BOUGH_SHARE_DIR}/man/man1)

if(BOUGH_INSTALL)
  set_target_properties(bough PROPERTIES
    EXPORT_NAME command INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS bough EXPORT Bough DESTINATION bin)
endif()
