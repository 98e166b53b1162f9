# One plugin for each major version of LLVM that is installed, and a loader that
# picks among them. They take LLVM's symbols from the Clang that loads them.
function(bough_plugin target name)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE bough_abi)
  target_compile_options(${target} PRIVATE
    -O1 -fno-rtti -fno-exceptions -fvisibility-inlines-hidden ${BOUGH_UNINSTRUMENTED})
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
  target_link_options(${target} PRIVATE
    ${BOUGH_UNINSTRUMENTED} LINKER:--version-script=${exports})
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports}
    OUTPUT_NAME ${name} PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${BOUGH_RESOURCE_DIR})
endfunction()

set(sources
  Access.cpp Allocators.cpp Benchmarks.cpp Callees.cpp ComputedGotos.cpp
  Constants.cpp Count.cpp Descriptors.cpp DirectCalls.cpp Effects.cpp Faults.cpp
  Flow.cpp Frames.cpp FunctionList.cpp Host.cpp Lines.cpp ListFile.cpp
  LoopRequests.cpp Lower.cpp Mark.cpp Marks.cpp Notices.cpp Packing.cpp
  Plugin.cpp Promote.cpp Regions.cpp Restore.cpp Selection.cpp SourceFiles.cpp
  SourceLoops.cpp Spellings.cpp Structors.cpp TailCalls.cpp Target.cpp Timing.cpp
  sharing/Checks.cpp sharing/MemoryEvents.cpp sharing/MergeChecks.cpp
  sharing/Motifs.cpp sharing/SourceLines.cpp sharing/Speculation.cpp
  sharing/Sweeps.cpp sharing/X86Checks.cpp
  plain/Pipeline.cpp plain/PlainBuild.cpp plain/Relay.cpp plain/Trial.cpp
  plain/Weights.cpp
  cost/Build.cpp cost/Cost.cpp cost/FlowGraph.cpp cost/LibraryCalls.cpp
  cost/MachineCode.cpp cost/MoveMarks.cpp cost/Pipelines.cpp cost/PlainCopy.cpp
  cost/Prices.cpp cost/Routes.cpp cost/Table.cpp)

function(bough_use_llvm target major)
  bough_find_llvm(${major} prefix)
  target_include_directories(${target} SYSTEM PRIVATE ${prefix}/include)
  target_compile_definitions(${target} PRIVATE BOUGH_VERSION="${PROJECT_VERSION}")
endfunction()

foreach(major IN LISTS BOUGH_LLVM_FOUND)
  bough_plugin(bough_pass_${major} BoughPass-${major} ${sources})
  bough_use_llvm(bough_pass_${major} ${major})
  target_compile_definitions(bough_pass_${major} PRIVATE NDEBUG)
endforeach()

# The tests on IR run a copy with the assertions of LLVM's headers.
if(BOUGH_TESTS)
  bough_plugin(bough_pass_checked BoughPass-checked ${sources})
  bough_use_llvm(bough_pass_checked ${BOUGH_LLVM_VERSION})
  target_compile_options(bough_pass_checked PRIVATE -O0 -UNDEBUG)
  set_target_properties(bough_pass_checked PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)
endif()

set(versions ${BOUGH_LLVM_FOUND})
list(SORT versions)
list(JOIN versions " and " versions)
bough_plugin(bough_pass BoughPass Loader.cpp)
target_compile_definitions(bough_pass PRIVATE BOUGH_LLVM_VERSIONS="${versions}")

if(BOUGH_INSTALL)
  list(TRANSFORM BOUGH_LLVM_FOUND PREPEND bough_pass_ OUTPUT_VARIABLE plugins)
  install(TARGETS bough_pass ${plugins} DESTINATION lib/bough)
endif()
