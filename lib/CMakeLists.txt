include(${PROJECT_SOURCE_DIR}/cmake/Layers.cmake)

# LLVM comes as a few small archives; loading libLLVM.so would take longer than
# most commands do.
bough_add_layer(support HEADERS Error.h)
bough_add_layer(model USES support
  HEADERS Builder.h Id.h Metadata.h Metrics.def Metrics.h Profile.h Stream.h
          Traversal.h
  FOR_TOOLS Descriptions.h Endings.h
  LIBRARIES tsl::robin_map)
bough_add_layer(sidedata USES model LIBRARIES bough_abi)
bough_add_layer(analysis USES model
  HEADERS CallGraph.h Costs.h Names.h
  LIBRARIES bough_abi LLVMDemangle tsl::robin_map)
bough_add_layer(transform USES analysis sidedata
  HEADERS Filter.h Merge.h Prune.h Spread.h
  FOR_TOOLS Tags.h ThreadParts.h
  LIBRARIES bough_abi Threads::Threads ZLIB::ZLIB ${BOUGH_RE2})
bough_add_layer(compare USES transform
  HEADERS Check.h Diff.h Explanation.h Growth.h
  LIBRARIES bough_abi tsl::robin_map)
bough_add_layer(sharing USES sidedata HEADERS Parallelism.h LIBRARIES bough_abi)
bough_add_layer(symbolize USES support
  LIBRARIES LLVMDebugInfoDWARF LLVMMCDisassembler LLVMObject
            LLVMAArch64Desc LLVMAArch64Disassembler LLVMAArch64Info
            LLVMX86Desc LLVMX86Disassembler LLVMX86Info)
bough_add_layer(recording USES symbolize transform LIBRARIES bough_abi ZLIB::ZLIB)
bough_add_layer(formats USES model
  HEADERS Format.h Source.h
  LIBRARIES Boost::serialization Iconv::Iconv ZLIB::ZLIB ${BOUGH_ZSTD})
bough_add_layer(import USES formats sidedata
  LIBRARIES LLVMRemarks Bough::protozero tsl::robin_map ${BOUGH_RE2})
bough_add_layer(export USES formats transform LIBRARIES Bough::protozero ZLIB::ZLIB)
bough_add_layer(io USES export import recording
  HEADERS IO.h
  FOR_TOOLS Inputs.h RankSum.h)
bough_add_layer(views USES compare io sharing
  HEADERS views
  FOR_TOOLS Outline.h PatternDetails.h ReversedStacks.h SumRanks.h)

# Users link all layers as one, and see only the public headers.
add_library(bough_lib STATIC ${BOUGH_LAYER_OBJECTS})
add_library(Bough::bough ALIAS bough_lib)
set_target_properties(bough_lib PROPERTIES OUTPUT_NAME bough)
target_compile_features(bough_lib PUBLIC cxx_std_20)
target_include_directories(bough_lib PUBLIC include)
target_link_libraries(bough_lib PRIVATE fmt::fmt ${BOUGH_LAYER_LIBRARIES})

# The tools also see the support layer and the headers marked FOR_TOOLS. Tests
# may look into every layer.
add_library(bough_for_tools INTERFACE)
target_include_directories(bough_for_tools INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/for-tools)
target_link_libraries(bough_for_tools INTERFACE bough_lib bough_support fmt::fmt)
add_library(bough_for_tests INTERFACE)
target_include_directories(bough_for_tests INTERFACE .)
target_link_libraries(bough_for_tests INTERFACE bough_lib fmt::fmt)

# What is installed is a shared library with LLVM hidden inside, so that its
# users need the headers and archives of none of the above.
if(BOUGH_INSTALL)
  add_library(bough_shared SHARED ${BOUGH_LAYER_OBJECTS})
  target_link_libraries(bough_shared PRIVATE fmt::fmt ${BOUGH_LAYER_LIBRARIES})
  target_link_options(bough_shared PRIVATE LINKER:--as-needed
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_property(TARGET bough_shared PROPERTY
               LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_compile_features(bough_shared INTERFACE cxx_std_20)
  # In the build tree, -lbough means the archive. The soname stays that of the first
  # release, so that the programs which were linked against it keep working.
  set_target_properties(bough_shared PROPERTIES
    OUTPUT_NAME bough EXPORT_NAME bough LIBRARY_OUTPUT_DIRECTORY shared
    VERSION ${PROJECT_VERSION} SOVERSION 0.1
    INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS bough_shared EXPORT Bough DESTINATION lib INCLUDES DESTINATION include)
  install(DIRECTORY include/bough DESTINATION include)
endif()
