# The runtime is built for this machine, and for each other one whose C and C++
# libraries the compiler finds. It needs nothing but a few functions of libc,
# and no C++ runtime.

set(sources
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
  sharing/Access.cpp sharing/Participant.cpp sharing/Signature.cpp)

set(machines x86_64 aarch64)
set(x86_64_source machine/X86_64.cpp)
set(aarch64_source machine/AArch64.cpp)
# Atomics that are out of line would need libgcc and its constructor. A single
# object without branch protection would switch that off for a static program.
# A program may keep its shadow stack, or anything else, in x18.
set(aarch64_options -ffixed-x18 -mno-outline-atomics -mbranch-protection=standard)

if(NOT CMAKE_SYSTEM_PROCESSOR IN_LIST machines)
  message(FATAL_ERROR "Bough needs x86-64 or AArch64, and this machine is "
                      "${CMAKE_SYSTEM_PROCESSOR}")
endif()

# Adds the libraries for one machine. Those for another than this one have its
# name as their folder, and at the end of their targets' names.
function(bough_add_runtime machine)
  set(folder "")
  set(suffix "")
  set(target "")
  set(component "")
  set(link_partially ${CMAKE_LINKER} -r)
  if(NOT machine STREQUAL CMAKE_SYSTEM_PROCESSOR)
    set(folder /${machine})
    set(suffix _${machine})
    set(target --target=${machine}-linux-gnu)
    # A package leaves these out, as it would depend on the other machine's libc.
    set(component COMPONENT ${machine})
    set(link_partially ${CMAKE_CXX_COMPILER} ${target} ${BOUGH_UNINSTRUMENTED}
                       ${linker_choice} -nostdlib -r)
  endif()
  set(compile_options ${target} ${${machine}_options}
    -O2 -fno-builtin -fno-exceptions -fno-sanitize=all -fno-lto
    -fvisibility=hidden -ftls-model=initial-exec ${BOUGH_UNINSTRUMENTED})
  set(link_options ${target} -nostdlib++ -fno-sanitize=all ${BOUGH_UNINSTRUMENTED})

  set(objects bough_rt_objects${suffix})
  set(shared bough_rt${suffix})
  add_library(${objects} OBJECT ${sources} ${${machine}_source})
  add_library(${shared} SHARED $<TARGET_OBJECTS:${objects}> Pthreads.cpp)
  foreach(library ${objects} ${shared})
    target_link_libraries(${library} PRIVATE bough_abi)
    target_compile_options(${library} PRIVATE ${compile_options}
      -fno-rtti -fno-threadsafe-statics -fno-stack-protector -U_GLIBCXX_ASSERTIONS)
  endforeach()
  # Lazy binding would take more stack than a fiber or a signal handler may have.
  target_link_options(${shared} PRIVATE ${link_options}
    LINKER:-z,nodelete LINKER:-z,now LINKER:-z,defs)

  # The archive comes before the program's objects on the command line, where the
  # linker cannot know which of its members they need. So it has only one.
  set(static bough_rt_static${suffix})
  add_custom_command(OUTPUT Runtime${suffix}.o
    COMMAND ${link_partially} $<TARGET_OBJECTS:${objects}> -o Runtime${suffix}.o
    DEPENDS ${objects} $<TARGET_OBJECTS:${objects}>
    COMMAND_EXPAND_LISTS)
  add_library(${static} STATIC Runtime${suffix}.o)
  set_target_properties(${static} PROPERTIES LINKER_LANGUAGE CXX)
  set_target_properties(${shared} ${static} PROPERTIES OUTPUT_NAME bough_rt)
  set(libraries ${shared} ${static})

  # What `bough record --with NAME` preloads. Exceptions and cancellations pass
  # through these, but they need no C++ library.
  add_library(bough_locks${suffix} MODULE
    preload/Io.cpp preload/Locks.cpp preload/Waiting.cpp)
  add_library(bough_memory${suffix} MODULE preload/HandOver.cpp preload/Memory.cpp)
  foreach(name bough_locks bough_memory)
    set(library ${name}${suffix})
    target_link_libraries(${library} PRIVATE bough_abi)
    target_compile_definitions(${library} PRIVATE BOUGH_PRELOAD)
    target_compile_options(${library} PRIVATE ${compile_options}
      -fno-plt -funwind-tables)
    target_link_options(${library} PRIVATE ${link_options})
    set_target_properties(${library} PROPERTIES OUTPUT_NAME ${name})
    list(APPEND libraries ${library})
  endforeach()

  set_target_properties(${libraries} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${BOUGH_RESOURCE_DIR}${folder}
    ARCHIVE_OUTPUT_DIRECTORY ${BOUGH_RESOURCE_DIR}${folder})
  if(BOUGH_INSTALL)
    install(TARGETS ${libraries} DESTINATION lib/bough${folder} ${component})
  endif()
endfunction()

# Sets `out` to whether the compiler can build for another machine. A no is not
# remembered, as the libraries may be installed later.
function(bough_can_cross_compile machine out)
  include(CheckCXXSourceCompiles)
  set(known BOUGH_CROSS_COMPILES_${machine})
  if(NOT ${known})
    unset(${known} CACHE)
  endif()
  set(CMAKE_REQUIRED_FLAGS "--target=${machine}-linux-gnu ${BOUGH_UNINSTRUMENTED}")
  set(CMAKE_REQUIRED_LINK_OPTIONS ${linker_choice})
  check_cxx_source_compiles("#include <atomic>\nint main() {}" ${known})
  set(${out} ${${known}} PARENT_SCOPE)
endfunction()

get_directory_property(linker_choice LINK_OPTIONS)
list(FILTER linker_choice INCLUDE REGEX "^(-fuse-ld|--ld-path)=")

bough_add_runtime(${CMAKE_SYSTEM_PROCESSOR})
list(REMOVE_ITEM machines ${CMAKE_SYSTEM_PROCESSOR})
foreach(machine IN LISTS machines)
  bough_can_cross_compile(${machine} found)
  if(found)
    bough_add_runtime(${machine})
  endif()
endforeach()

configure_file(include/bough.h ${BOUGH_RESOURCE_DIR}/include/bough.h COPYONLY)
if(BOUGH_INSTALL)
  # The second is for the plain builds of a program that includes it.
  install(FILES include/bough.h DESTINATION lib/bough/include)
  install(FILES include/bough.h DESTINATION include)
endif()
