set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_FOUND)
  message(STATUS "Bough: MPI was not found, so bough-merge-mpi is left out")
  return()
endif()

add_executable(bough-merge-mpi Main.cpp Messages.cpp World.cpp)
target_link_libraries(bough-merge-mpi PRIVATE
  bough_cli Boost::serialization MPI::MPI_CXX)
bough_capture(bough-merge-mpi man/man1/bough-merge-mpi.1 --manual)

if(BOUGH_INSTALL)
  # A cluster's MPI is seldom where the loader looks.
  set_target_properties(bough-merge-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS bough-merge-mpi DESTINATION bin)
endif()
