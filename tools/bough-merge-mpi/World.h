#ifndef BOUGH_TOOLS_WORLD_H
#define BOUGH_TOOLS_WORLD_H

#include <string>

namespace bough::mpi {

/// The processes of this job, which pass strings to each other. If MPI itself
/// fails, it ends the job.
class World {
public:
  World();
  World(const World &) = delete;
  World &operator=(const World &) = delete;
  ~World();

  int rank() const { return Rank; }
  int size() const { return Size; }

  void send(int to, const std::string &bytes) const;
  std::string receive(int from) const;
  /// Gives every process the `bytes` of rank 0.
  std::string broadcast(std::string bytes) const;

private:
  int Rank = 0, Size = 1;
};

} // namespace bough::mpi

#endif
