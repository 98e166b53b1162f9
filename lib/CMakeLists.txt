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
