target_sources(bough_lib PRIVATE
  Image.cpp Recording.cpp Runs.cpp Samples.cpp Sharing.cpp SourceTree.cpp Symbolizer.cpp)
target_link_libraries(bough_lib PRIVATE bough_abi LLVMDebugInfoDWARF LLVMObject)
