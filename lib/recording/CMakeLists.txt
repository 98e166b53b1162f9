file(GLOB sources CONFIGURE_DEPENDS *.cpp)
target_sources(bough_lib PRIVATE ${sources})
target_link_libraries(bough_lib PRIVATE bough_abi LLVMDebugInfoDWARF LLVMObject)
