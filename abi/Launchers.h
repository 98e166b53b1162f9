// How a process learns its MPI rank without MPI: from its launcher.

#ifndef BOUGH_ABI_LAUNCHERS_H
#define BOUGH_ABI_LAUNCHERS_H

namespace bough::abi {

/// The environment variables that one kind of launcher sets.
struct Launcher {
  const char *rank;
  /// The number of ranks. Unless this is null, `rank` counts only along with
  /// it: Slurm gives a batch script a rank too.
  const char *size;
};

/// The first that applies is taken, as one launcher may run inside another.
inline constexpr Launcher Launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"}, // Open MPI
    {"PMI_RANK", "PMI_SIZE"},                         // MPICH, Intel MPI
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},         // srun
    {"PMIX_RANK", nullptr}};

/// The property of a recording, a run or a thread that holds its rank.
inline constexpr char RankProperty[] = "rank";

} // namespace bough::abi

#endif
