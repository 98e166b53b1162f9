// Joins two tables after partitioning both by hash. Every thread writes to each
// partition and each row has one reader, much as in a transpose.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Partitions = 32, PerBin = 64, Slots = 256 };
typedef struct {
  int key;
  float amount;
} Row;
typedef struct {
  int count;
  Row rows[PerBin];
} Bin;
static Row *tables[2];
static Bin (*bins[MostThreads])[Partitions];
static int sizes[2];
static atomic_int nextPartition;

static void setUp(void) {
  sizes[0] = 16 * N, sizes[1] = 48 * N;
  FOR (side, 2)
    NEW(tables[side], sizes[side]);
}

static void prepare(int t) {
  NEW(bins[t], 2);
  FOR (side, 2)
    BLOCK (r, sizes[side])
      tables[side][r] =
          (Row){1 + (side ? (int)(noise(r) * 20 * N) : r), noise(~r)};
}

static Row *probe(Row *table, int key) {
  int slot = key / Partitions % Slots;
  while (table[slot].key && table[slot].key != key)
    slot = (slot + 1) % Slots;
  return &table[slot];
}

static double join(int partition) {
  Row table[Slots] = {0};
  double revenue = 0;
  FOR (from, T)
    FOR (r, bins[from][0][partition].count)
      *probe(table, bins[from][0][partition].rows[r].key) =
          bins[from][0][partition].rows[r];
  FOR (from, T)
    FOR (r, bins[from][1][partition].count) {
      const Row row = bins[from][1][partition].rows[r];
      revenue += row.amount * probe(table, row.key)->amount;
    }
  return revenue;
}

static void work(int t) {
  FOR (side, 2)
    BLOCK (r, sizes[side]) {
      Bin *bin = &bins[t][side][tables[side][r].key % Partitions];
      bin->rows[bin->count++] = tables[side][r];
    }
  meet();
  double revenue = 0;
  CLAIM (partition, &nextPartition, Partitions)
    revenue += join(partition);
  keep(lockedSumAsReduction(t, revenue));
}

KERNELS({.name = "hash-join", .setUp = setUp, .prepare = prepare, .work = work})
