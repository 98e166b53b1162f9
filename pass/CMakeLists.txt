# One plugin for each major version of LLVM that is installed, and a loader that
# picks among them. They take LLVM's symbols from the Clang that loads them.
function(bough_plugin target name)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE bough_abi)
  target_compile_options(${target} PRIVATE
    -O1 -fno-rtti -fno-exceptions -fvisibility-inlines-hidden ${BOUGH_UNINSTRUMENTED})
  target_link_options(${target} PRIVATE ${BOUGH_UNINSTRUMENTED})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${BOUGH_RESOURCE_DIR})
  if(BOUGH_INSTALL)
    install(TARGETS ${target} DESTINATION lib/bough)
  endif()
endfunction()

foreach(major IN LISTS BOUGH_LLVM_FOUND)
  bough_find_llvm(${major} prefix)
  bough_plugin(bough_pass_${major} BoughPass-${major}
    Access.cpp Allocators.cpp Benchmarks.cpp Callees.cpp ComputedGotos.cpp
    Constants.cpp Count.cpp Descriptors.cpp Effects.cpp Faults.cpp Flow.cpp
    Frames.cpp Host.cpp Lines.cpp Lower.cpp Mark.cpp Marks.cpp Notices.cpp
    Packing.cpp Plugin.cpp Promote.cpp Regions.cpp Restore.cpp Selection.cpp
    Sharing.cpp SharingAccesses.cpp SharingMerge.cpp SharingSweeps.cpp
    SourceFiles.cpp SourceLoops.cpp Structors.cpp TailCalls.cpp Target.cpp
    Timing.cpp
    cost/Build.cpp cost/Cost.cpp cost/FlowGraph.cpp cost/LibraryCalls.cpp
    cost/MachineCode.cpp cost/MoveMarks.cpp cost/Pipelines.cpp cost/PlainCopy.cpp
    cost/Prices.cpp cost/Routes.cpp cost/Table.cpp)
  target_include_directories(bough_pass_${major} SYSTEM PRIVATE ${prefix}/include)
  # NDEBUG keeps LLVM's headers in step with a release build of its libraries.
  target_compile_definitions(bough_pass_${major} PRIVATE
    NDEBUG BOUGH_VERSION="${PROJECT_VERSION}")
endforeach()

list(JOIN BOUGH_LLVM_FOUND " and " versions)
bough_plugin(bough_pass BoughPass Loader.cpp)
target_compile_definitions(bough_pass PRIVATE BOUGH_LLVM_VERSIONS="${versions}")
