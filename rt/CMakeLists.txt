# The runtime needs nothing but a few functions of libc, and no C++ runtime.
add_library(bough_rt_objects OBJECT
  Allocations.cpp
  Arguments.cpp
  Catalog.cpp
  Chunks.cpp
  ContextId.cpp
  Contexts.cpp
  Control.cpp
  Descriptors.cpp
  Events.cpp
  FastTimer.cpp
  Filler.cpp
  Fork.cpp
  Inheritance.cpp
  Length.cpp
  LiveBlocks.cpp
  Locks.cpp
  Measure.cpp
  Memory.cpp
  Miss.cpp
  Paths.cpp
  Process.cpp
  Recording.cpp
  RecordingFile.cpp
  SampleSignal.cpp
  Sampler.cpp
  Samples.cpp
  Scratch.cpp
  Seccomp.cpp
  Settings.cpp
  Spawns.cpp
  Tags.cpp
  Teams.cpp
  Thread.cpp
  Timing.cpp
  Unwind.cpp
  UnwindTable.cpp
  Waits.cpp
  machine/X86_64.cpp
  sharing/Access.cpp sharing/Participant.cpp sharing/Signature.cpp)
target_link_libraries(bough_rt_objects PUBLIC bough_abi)
target_compile_options(bough_rt_objects PRIVATE
  -O2 -fno-builtin -fno-exceptions -fno-rtti -fno-threadsafe-statics
  -fno-stack-protector -fno-sanitize=all -fno-lto -fvisibility=hidden
  -ftls-model=initial-exec -U_GLIBCXX_ASSERTIONS ${BOUGH_UNINSTRUMENTED})

add_library(bough_rt SHARED $<TARGET_OBJECTS:bough_rt_objects> Pthreads.cpp)
target_link_libraries(bough_rt PRIVATE bough_abi)
target_compile_options(bough_rt PRIVATE
  $<TARGET_PROPERTY:bough_rt_objects,COMPILE_OPTIONS>)
# Lazy binding would take more stack than a fiber or a signal handler may have.
target_link_options(bough_rt PRIVATE
  -nostdlib++ -fno-sanitize=all ${BOUGH_UNINSTRUMENTED}
  LINKER:-z,nodelete LINKER:-z,now LINKER:-z,defs)

# The archive comes before the program's objects on the command line, where the
# linker cannot know which of its members they need. So it has only one.
add_custom_command(OUTPUT Runtime.o
  COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:bough_rt_objects> -o Runtime.o
  DEPENDS bough_rt_objects $<TARGET_OBJECTS:bough_rt_objects>
  COMMAND_EXPAND_LISTS)
add_library(bough_rt_static STATIC Runtime.o)
set_target_properties(bough_rt_static PROPERTIES LINKER_LANGUAGE CXX)
set_target_properties(bough_rt bough_rt_static PROPERTIES
  OUTPUT_NAME bough_rt
  LIBRARY_OUTPUT_DIRECTORY ${BOUGH_RESOURCE_DIR}
  ARCHIVE_OUTPUT_DIRECTORY ${BOUGH_RESOURCE_DIR})

configure_file(include/bough.h ${BOUGH_RESOURCE_DIR}/include/bough.h COPYONLY)

# What `bough record --with NAME` preloads. Exceptions and cancellations pass
# through these, but they need no C++ library.
add_library(bough_locks MODULE preload/Io.cpp preload/Locks.cpp preload/Waiting.cpp)
add_library(bough_memory MODULE preload/HandOver.cpp preload/Memory.cpp)
foreach(name locks memory)
  target_link_libraries(bough_${name} PRIVATE bough_abi)
  target_compile_definitions(bough_${name} PRIVATE BOUGH_PRELOAD)
  target_compile_options(bough_${name} PRIVATE
    -O2 -fno-builtin -fno-plt -fno-lto -fno-exceptions -funwind-tables
    -fno-sanitize=all -fvisibility=hidden
    -ftls-model=initial-exec ${BOUGH_UNINSTRUMENTED})
  target_link_options(bough_${name} PRIVATE
    -nostdlib++ -fno-sanitize=all ${BOUGH_UNINSTRUMENTED})
  set_target_properties(bough_${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${BOUGH_RESOURCE_DIR})
endforeach()

if(BOUGH_INSTALL)
  install(TARGETS bough_rt bough_rt_static bough_locks bough_memory
          DESTINATION lib/bough)
  # The second is for the plain builds of a program that includes it.
  install(FILES include/bough.h DESTINATION lib/bough/include)
  install(FILES include/bough.h DESTINATION include)
endif()
