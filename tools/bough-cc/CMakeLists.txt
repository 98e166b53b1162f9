add_executable(bough-cc
  CacheKey.cpp Command.cpp Main.cpp Options.cpp Plan.cpp Process.cpp Words.cpp)
target_link_libraries(bough-cc PRIVATE bough_abi)
target_compile_definitions(bough-cc PRIVATE
  BOUGH_DEFAULT_CLANG="${BOUGH_LLVM_PREFIX}/bin/clang"
  BOUGH_HOST_MACHINE="${CMAKE_SYSTEM_PROCESSOR}")
target_compile_options(bough-cc PRIVATE ${BOUGH_UNINSTRUMENTED})
target_link_options(bough-cc PRIVATE ${BOUGH_UNINSTRUMENTED})
add_custom_command(TARGET bough-cc POST_BUILD
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:bough-cc>
          -DFOLDER=${BOUGH_SHARE_DIR}/man/man1 -DVERSION=${PROJECT_VERSION}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/ManualPage.cmake
  VERBATIM)

foreach(name c++ clang-scan-deps llvm-ar llvm-ranlib)
  set(link $<TARGET_FILE_DIR:bough-cc>/bough-${name})
  add_custom_command(TARGET bough-cc POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink bough-cc ${link})
  list(APPEND links ${link})
endforeach()

set(resources bough.cfg cache-key.h compile.cfg)
foreach(file IN LISTS resources)
  configure_file(${file} ${BOUGH_RESOURCE_DIR}/${file} COPYONLY)
endforeach()

if(BOUGH_INSTALL)
  install(TARGETS bough-cc DESTINATION bin)
  install(FILES ${links} DESTINATION bin)
  install(FILES ${resources} DESTINATION lib/bough)
endif()
