// Two reacting chemicals in 3D bricks, ported from message passing: faces are
// packed into mailboxes, and no barrier holds the team together.

#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Edge = 8, Row = Edge + 2, Cells = Row * Row * Row };
typedef struct {
  float food, feeder;
} Mix;
typedef struct {
  Mix cells[2][Cells], faces[2][6][Edge * Edge];
  Progress sent;
} Brick;
static Brick *bricks[MostThreads];
static const int strides[3] = {1, Row, Row *Row};

static void prepare(int t) {
  NEW(bricks[t], 1);
  FOR (c, Cells)
    bricks[t]->cells[0][c] = (Mix){1, 0.3 * noise(t * Cells + c)};
}

// The brick beyond a face, or -1 at a wall.
static int beyond(int t, int face) {
  const int across = T == 6 ? 3 : 2, counts[3] = {across, 2, T / across / 2},
            steps[3] = {1, across, 2 * across};
  const int axis = face / 2, way = face % 2 ? 1 : -1,
            place = t / steps[axis] % counts[axis] + way;
  return place < 0 || place == counts[axis] ? -1 : t + way * steps[axis];
}

static int onFace(int axis, int layer, int k) {
  return layer * strides[axis] + (1 + k / Edge) * strides[(axis + 1) % 3] +
         (1 + k % Edge) * strides[(axis + 2) % 3];
}

static void exchangeFaces(int t, int step) {
  Mix *cells = bricks[t]->cells[step % 2];
  FOR (face, 6)
    FOR (k, Edge * Edge)
      bricks[t]->faces[step % 2][face][k] =
          cells[onFace(face / 2, face % 2 ? Edge : 1, k)];
  advance(&bricks[t]->sent);
  FOR (face, 6) {
    const int other = beyond(t, face);
    if (other < 0)
      continue;
    await(&bricks[other]->sent, step + 1);
    FOR (k, Edge * Edge)
      cells[onFace(face / 2, face % 2 ? Edge + 1 : 0, k)] =
          bricks[other]->faces[step % 2][face ^ 1][k];
  }
}

static void work(int t) {
  FOR (step, N / 5) {
    exchangeFaces(t, step);
    const Mix *from = bricks[t]->cells[step % 2];
    SPAN (layer, 1, Edge + 1)
      FOR (k, Edge * Edge) {
        const int c = onFace(2, layer, k);
        const float eaten = from[c].food * from[c].feeder * from[c].feeder;
        Mix next = {0.36f * from[c].food - eaten + 0.04f,
                    0.6f * from[c].feeder + eaten};
        FOR (axis, 3) {
          next.food += 0.1f * (from[c - strides[axis]].food +
                               from[c + strides[axis]].food);
          next.feeder += 0.05f * (from[c - strides[axis]].feeder +
                                  from[c + strides[axis]].feeder);
        }
        bricks[t]->cells[!(step % 2)][c] = next;
      }
  }
  keep(bricks[t]->cells[0][Cells / 2 + 55].feeder);
}

KERNELS({.name = "packed-halos", .prepare = prepare, .work = work})
