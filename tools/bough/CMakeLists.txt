find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

# Commands register themselves, so a new one is only a new file.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(bough ${sources})
target_compile_definitions(bough PRIVATE BOUGH_VERSION="${PROJECT_VERSION}")
target_include_directories(bough PRIVATE . ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(bough PRIVATE bough_lib CLI11::CLI11 fmt::fmt)

# The work is done in the library. Here, optimizing would only slow the build.
target_compile_options(bough PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
set_source_files_properties(Options.cpp PROPERTIES COMPILE_OPTIONS -O0)
