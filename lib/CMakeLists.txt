find_package(Boost REQUIRED CONFIG COMPONENTS serialization)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_package(ZLIB REQUIRED)
find_library(BOUGH_RE2 re2 REQUIRED)
find_library(BOUGH_ZSTD zstd REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS
     analysis/*.cpp export/*.cpp import/*.cpp io/*.cpp model/*.cpp
     sharing/*.cpp support/*.cpp transform/*.cpp)
add_library(bough_lib STATIC ${sources})
add_library(Bough::bough ALIAS bough_lib)
set_target_properties(bough_lib PROPERTIES OUTPUT_NAME bough)
target_compile_features(bough_lib PUBLIC cxx_std_20)
target_include_directories(bough_lib PUBLIC include PRIVATE .)
target_include_directories(bough_lib SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})

# LLVMDemangle is a small archive; loading libLLVM.so would take longer than
# most commands do.
target_link_libraries(bough_lib PRIVATE
  Boost::serialization fmt::fmt LLVMDemangle Threads::Threads tsl::robin_map
  ZLIB::ZLIB ${BOUGH_RE2} ${BOUGH_ZSTD})

add_subdirectory(measure)
add_subdirectory(recording)
add_subdirectory(report)

# What is installed is a shared library with LLVM hidden inside, so that its
# users need the headers and archives of none of the above.
if(BOUGH_INSTALL)
  add_library(bough_shared SHARED $<TARGET_OBJECTS:bough_lib>)
  get_target_property(dependencies bough_lib LINK_LIBRARIES)
  target_link_libraries(bough_shared PRIVATE ${dependencies})
  target_link_options(bough_shared PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
  target_compile_features(bough_shared INTERFACE cxx_std_20)
  # In the build tree, -lbough means the archive.
  set_target_properties(bough_shared PROPERTIES
    OUTPUT_NAME bough EXPORT_NAME bough LIBRARY_OUTPUT_DIRECTORY shared
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS bough_shared EXPORT Bough DESTINATION lib INCLUDES DESTINATION include)
  install(DIRECTORY include/bough DESTINATION include)
endif()
