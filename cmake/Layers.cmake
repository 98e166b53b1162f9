# The library is built in layers, and a layer can include only those below it.
#
# No source folder is on the include path. Instead each layer has a folder in
# the build tree, with links to its private and its public headers, and linking
# a layer puts that folder on the path. So an include that points upwards is a
# file that is not found, and CMake refuses layers that use each other.

# bough_add_layer(NAME [USES layer...] [HEADERS public...]
#                 [FOR_TOOLS private...] [LIBRARIES library...])
#
# Makes the target bough_NAME of the sources in the folder NAME. HEADERS are the
# files and folders in include/bough that the layer implements. FOR_TOOLS are
# those of its private headers that the tools may include too.
function(bough_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;HEADERS;FOR_TOOLS;LIBRARIES")

  set(visible ${CMAKE_CURRENT_BINARY_DIR}/layers/${name})
  file(REMOVE_RECURSE ${visible})
  file(MAKE_DIRECTORY ${visible}/bough)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${visible}/${name} SYMBOLIC)
  foreach(header IN LISTS layer_HEADERS)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include/bough/${header}
         ${visible}/bough/${header} SYMBOLIC)
  endforeach()

  set(for_tools ${CMAKE_CURRENT_BINARY_DIR}/for-tools/${name})
  file(REMOVE_RECURSE ${for_tools})
  file(MAKE_DIRECTORY ${for_tools})
  foreach(header IN LISTS layer_FOR_TOOLS)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name}/${header}
         ${for_tools}/${header} SYMBOLIC)
  endforeach()

  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(bough_${name} OBJECT ${sources})
  # The public headers make what they declare visible again.
  set_target_properties(bough_${name} PROPERTIES
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(bough_${name} PUBLIC ${visible})
  target_include_directories(bough_${name} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  list(TRANSFORM layer_USES PREPEND bough_)
  target_link_libraries(bough_${name} PUBLIC ${layer_USES}
                                      PRIVATE fmt::fmt ${layer_LIBRARIES})

  set(BOUGH_LAYER_OBJECTS ${BOUGH_LAYER_OBJECTS} $<TARGET_OBJECTS:bough_${name}>
      PARENT_SCOPE)
  set(BOUGH_LAYER_LIBRARIES ${BOUGH_LAYER_LIBRARIES} ${layer_LIBRARIES}
      PARENT_SCOPE)
endfunction()
