// Integrates an excitable cell for each of many doses, with adaptive steps.
// Thread 0 reads the settings late, and a progress count is shared.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

typedef struct {
  double voltage, recovery;
  int beats;
} Cell;
static struct {
  int cells;
  double duration, tolerance, doses[200];
} * settings;
static struct {
  int finished;
  long steps;
} progress;
static atomic_int nextCell;

static void readSettings(void) {
  NEW(settings, 1);
  settings->cells = 3 * N, settings->duration = 60, settings->tolerance = 0.02;
  FOR (c, settings->cells)
    settings->doses[c] = 1.2 * noise(c);
}

static Cell stepped(Cell cell, const Cell *at, double dose, double dt) {
  cell.voltage +=
      dt * (at->voltage - at->voltage * at->voltage * at->voltage / 3 -
            at->recovery + dose);
  cell.recovery +=
      dt * (at->voltage + 0.7 - 0.8 * at->recovery) / (12 + exp(-at->voltage));
  return cell;
}

static int integrate(Cell *cell, double dose) {
  int steps = 0;
  for (double now = 0, dt = 0.1; now < settings->duration; ++steps) {
    const Cell half = stepped(*cell, cell, dose, dt / 2),
               rough = stepped(*cell, cell, dose, dt),
               fine = stepped(*cell, &half, dose, dt);
    if (fabs(rough.voltage - fine.voltage) > settings->tolerance) {
      dt /= 2;
      continue;
    }
    const int beat = cell->voltage < 1 && fine.voltage >= 1;
    *cell = fine, cell->beats += beat, now += dt, dt = fmin(1, 1.2 * dt);
  }
  return steps;
}

static void work(int t) {
  if (t == 0)
    readSettings();
  meet();
  CLAIM (c, &nextCell, settings->cells) {
    Cell cell = {-1, 0};
    const int steps = integrate(&cell, settings->doses[c]);
    keep(cell.beats);
    HOLDING (&lock)
      ++progress.finished, progress.steps += steps;
  }
}

static void report(void) {
  require(progress.finished == settings->cells && progress.steps);
}

KERNELS({.name = "heart-cells", .work = work, .finish = report})
