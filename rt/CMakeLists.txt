# The runtime needs nothing but a few functions of libc, and no C++ runtime.
add_library(bough_rt_objects OBJECT
  Catalog.cpp Control.cpp Fork.cpp Memory.cpp Miss.cpp Process.cpp
  Recording.cpp Sampler.cpp Settings.cpp Thread.cpp
  sharing/Access.cpp sharing/Participant.cpp sharing/Signature.cpp)
target_link_libraries(bough_rt_objects PUBLIC bough_abi)
target_compile_options(bough_rt_objects PRIVATE
  -O2 -fno-builtin -fno-exceptions -fno-rtti -fno-threadsafe-statics
  -fno-stack-protector -fno-sanitize=all -fno-lto -fvisibility=hidden
  -ftls-model=initial-exec -U_GLIBCXX_ASSERTIONS ${BOUGH_UNINSTRUMENTED})

add_library(bough_rt SHARED $<TARGET_OBJECTS:bough_rt_objects>)
# Lazy binding would take more stack than a fiber or a signal handler may have.
target_link_options(bough_rt PRIVATE
  -nostdlib++ -fno-sanitize=all ${BOUGH_UNINSTRUMENTED}
  LINKER:-z,nodelete LINKER:-z,now LINKER:-z,defs)

add_library(bough_rt_static STATIC $<TARGET_OBJECTS:bough_rt_objects>)
set_target_properties(bough_rt bough_rt_static PROPERTIES
  OUTPUT_NAME bough_rt
  LIBRARY_OUTPUT_DIRECTORY ${BOUGH_RESOURCE_DIR}
  ARCHIVE_OUTPUT_DIRECTORY ${BOUGH_RESOURCE_DIR})

configure_file(include/bough.h ${BOUGH_RESOURCE_DIR}/include/bough.h COPYONLY)
