# What is installed besides each folder's targets, and the Debian package.
#
# The programs find lib/bough from their own place, so the layout is fixed and
# an installation can be moved.

include(CMakePackageConfigHelpers)

install(DIRECTORY ${BOUGH_SHARE_DIR}/ DESTINATION share PATTERN zsh EXCLUDE)
# Debian's zsh keeps site-functions for /usr/local.
install(CODE "
  set(folder site-functions)
  if(CMAKE_INSTALL_PREFIX STREQUAL /usr AND EXISTS /etc/debian_version)
    set(folder vendor-completions)
  endif()
  file(INSTALL \"${BOUGH_SHARE_DIR}/zsh/site-functions/_bough\"
       DESTINATION \"\${CMAKE_INSTALL_PREFIX}/share/zsh/\${folder}\")")
install(FILES README.md DESTINATION share/doc/bough)
install(DIRECTORY docs DESTINATION share/doc/bough)

configure_file(cmake/BoughConfig.cmake.in package/BoughConfig.cmake @ONLY)
write_basic_package_version_file(package/BoughConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(EXPORT Bough NAMESPACE Bough:: FILE BoughTargets.cmake
        DESTINATION lib/cmake/Bough)
install(FILES cmake/BoughInstrument.cmake cmake/name-system-folders.sh
              ${PROJECT_BINARY_DIR}/package/BoughConfig.cmake
              ${PROJECT_BINARY_DIR}/package/BoughConfigVersion.cmake
        DESTINATION lib/cmake/Bough)

configure_file(cmake/bough.pc.in package/bough.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/bough.pc DESTINATION lib/pkgconfig)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME bough)
set(CPACK_PACKAGE_CONTACT "The Bough project <bough@project.invalid>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "calling-context profiler for C and C++")
set(CPACK_PACKAGE_DESCRIPTION
"For every chain of calls and loops, Bough gives the exact number of calls and
iterations, and the CPU time. This package has the compiler wrappers, the
bough command, and the C++ library with its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# Libraries are found by dpkg-shlibdeps. Programs that Bough runs are not.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS clang-${BOUGH_LLVM_VERSION})
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "git, graphviz, linux-perf, openmpi-bin, valgrind")
# dpkg-shlibdeps cannot read the runtime of another machine, which is a
# component of its own.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};Bough;Unspecified;/")
include(CPack)
