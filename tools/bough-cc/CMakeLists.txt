add_executable(bough-cc Invocation.cpp Main.cpp)
target_link_libraries(bough-cc PRIVATE bough_abi)
target_compile_definitions(bough-cc PRIVATE
  BOUGH_DEFAULT_CLANG="${BOUGH_LLVM_PREFIX}/bin/clang")
target_compile_options(bough-cc PRIVATE ${BOUGH_UNINSTRUMENTED})
target_link_options(bough-cc PRIVATE ${BOUGH_UNINSTRUMENTED})
add_custom_command(TARGET bough-cc POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink bough-cc
          $<TARGET_FILE_DIR:bough-cc>/bough-c++
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:bough-cc>
          -DFOLDER=${BOUGH_SHARE_DIR}/man/man1 -DVERSION=${PROJECT_VERSION}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/ManualPage.cmake
  VERBATIM)

foreach(file bough.cfg compile.cfg)
  configure_file(${file} ${BOUGH_RESOURCE_DIR}/${file} COPYONLY)
endforeach()

if(BOUGH_INSTALL)
  install(TARGETS bough-cc DESTINATION bin)
  install(FILES $<TARGET_FILE_DIR:bough-cc>/bough-c++ DESTINATION bin)
  install(FILES bough.cfg compile.cfg DESTINATION lib/bough)
endif()
