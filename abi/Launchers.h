// How a process learns its MPI rank without MPI: from its launcher.

#ifndef BOUGH_ABI_LAUNCHERS_H
#define BOUGH_ABI_LAUNCHERS_H

namespace bough::abi {

/// The environment variables that one kind of launcher sets.
struct Launcher {
  const char *rank;
  /// A second variable that has to be set for `rank` to be believed, or null.
  const char *proof;
  /// The number of ranks. Null if the launcher does not tell.
  const char *size;
};

/// The first row that applies is taken, so the order matters. A launcher that
/// runs inside Slurm starts a daemon on each node with `srun`, and the ranks
/// inherit that daemon's variables, which give the daemon's rank and not
/// theirs. If the site has a default for `srun --mpi`, those include PMI_RANK
/// and PMI_SIZE, or PMIX_RANK. So every variable that Slurm can set comes last.
inline constexpr Launcher Launchers[] = {
    // Open MPI.
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_SIZE"},
    // MVAPICH 3 and 2.
    {"MVP_COMM_WORLD_RANK", "MVP_COMM_WORLD_SIZE", "MVP_COMM_WORLD_SIZE"},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE"},
    // Hydra with -pmi-port.
    {"PMI_ID", "PMI_PORT", nullptr},
    // PRRTE, the reference launcher of PMIx.
    {"PMIX_RANK", "PRTE_LAUNCHED", nullptr},
    // Hydra, the launcher of MPICH and its relatives, and srun --mpi=pmi2.
    {"PMI_RANK", "PMI_SIZE", "PMI_SIZE"},
    // Any other launcher that speaks PMIx.
    {"PMIX_RANK", nullptr, nullptr},
    // srun. A batch script has a rank too, but is no step.
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_NUM_TASKS"}};

/// A process's place in a parallel job. Either part is null if it is unknown.
struct Placement {
  const char *rank = nullptr; ///< Only digits, so it is safe in a file's name.
  const char *size = nullptr;
};

/// `valueOf` gives the value of a variable, or null if it is unset or empty.
template <typename Environment>
Placement findPlacement(Environment valueOf) {
  for (const Launcher &launcher : Launchers) {
    const char *rank = valueOf(launcher.rank);
    if (!rank || (launcher.proof && !valueOf(launcher.proof)))
      continue;
    const char *end = rank;
    while (*end >= '0' && *end <= '9' && end < rank + 10)
      ++end;
    if (*end)
      return {};
    if (launcher.size)
      return {rank, valueOf(launcher.size)};
    // PMIx tells no size, but that of the step applies if Slurm is the server.
    const char *job = launcher.proof ? nullptr : valueOf("PMIX_NAMESPACE");
    for (const char *slurm = "slurm.pmix."; job && *slurm; ++slurm)
      job = *job == *slurm ? job + 1 : nullptr;
    return {rank, job ? valueOf("SLURM_STEP_NUM_TASKS") : nullptr};
  }
  return {};
}

/// The property of a recording, a run or a thread that holds its rank.
inline constexpr char RankProperty[] = "rank";

} // namespace bough::abi

#endif
