file(GLOB sources CONFIGURE_DEPENDS *.cpp)
target_sources(bough_lib PRIVATE ${sources})
target_link_libraries(bough_lib PRIVATE
  LLVMMCDisassembler LLVMRemarks LLVMX86Desc LLVMX86Disassembler LLVMX86Info)
