// Each worker has buffers of its own, which the master fills in small pieces
// while the worker packs. Output is copied out in order.

#include "../bytes.h"
#include "../kernel.h"
#include "../tasks.h"
#include "../team.h"

enum { Piece = 512, Pieces = 4 };
typedef struct {
  Byte in[Piece * Pieces], out[Piece * Pieces];
  int packed;
  unsigned check;
  Progress filled, finished;
} Worker;
static Worker *workers;
static struct {
  int level;
  long read, written;
} stream;

static void setUp(void) {
  NEW(workers, T - 1);
  stream.level = 1;
}

static void collect(int block) {
  Worker *w = &workers[block % (T - 1)];
  await(&w->finished, block / (T - 1) + 1);
  keep(hashBytes(w->check, w->out, w->packed));
  stream.written += w->packed;
}

static void feed(int block) {
  Worker *w = &workers[block % (T - 1)];
  FOR (piece, Pieces) {
    Byte input[Piece];
    fillText(input, Piece, block * Pieces + piece);
    memcpy(w->in + piece * Piece, input, Piece);
    stream.read += Piece;
    advance(&w->filled);
  }
}

static void encode(Worker *w, int round) {
  FOR (piece, Pieces) {
    await(&w->filled, round * Pieces + piece + 1);
    if (piece == 0)
      w->packed = w->check = 0;
    w->packed += packMatches(w->out + w->packed, w->in + piece * Piece, Piece,
                             least(piece, stream.level) * Piece);
    w->check = hashBytes(w->check, w->in + piece * Piece, Piece);
  }
  advance(&w->finished);
}

static void work(int t) {
  if (t > 0) {
    for (int block = t - 1; block < N; block += T - 1)
      encode(&workers[t - 1], block / (T - 1));
    return;
  }
  FOR (block, N + T - 1) {
    if (block >= T - 1)
      collect(block - T + 1);
    if (block < N)
      feed(block);
  }
  require(stream.written < stream.read);
}

KERNELS({.name = "streaming-workers", .setUp = setUp, .work = work})
