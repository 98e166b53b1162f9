#include "World.h"

#include <algorithm>
#include <cstdint>
#include <mpi.h>

namespace bough::mpi {

/// Calls `transfer(offset, count)` for pieces whose size fits MPI's `int`.
template <typename Transfer>
static void inPieces(std::uint64_t size, Transfer transfer) {
  constexpr std::uint64_t PieceBytes = 1 << 30;
  for (std::uint64_t offset = 0; offset < size; offset += PieceBytes)
    transfer(offset, static_cast<int>(std::min(PieceBytes, size - offset)));
}

World::World() {
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
  MPI_Comm_size(MPI_COMM_WORLD, &Size);
}

World::~World() { MPI_Finalize(); }

void World::send(int to, const std::string &bytes) const {
  std::uint64_t size = bytes.size();
  MPI_Send(&size, 1, MPI_UINT64_T, to, 0, MPI_COMM_WORLD);
  inPieces(size, [&](std::uint64_t offset, int count) {
    MPI_Send(&bytes[offset], count, MPI_BYTE, to, 0, MPI_COMM_WORLD);
  });
}

std::string World::receive(int from) const {
  std::uint64_t size = 0;
  MPI_Recv(&size, 1, MPI_UINT64_T, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  std::string bytes(size, '\0');
  inPieces(size, [&](std::uint64_t offset, int count) {
    MPI_Recv(&bytes[offset], count, MPI_BYTE, from, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  });
  return bytes;
}

std::string World::broadcast(std::string bytes) const {
  std::uint64_t size = bytes.size();
  MPI_Bcast(&size, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
  bytes.resize(size);
  inPieces(size, [&](std::uint64_t offset, int count) {
    MPI_Bcast(&bytes[offset], count, MPI_BYTE, 0, MPI_COMM_WORLD);
  });
  return bytes;
}

} // namespace bough::mpi
