// A block-sorting compressor with a short input, so that in a large team most
// workers never get a job. The last block is a stub.

#include "../bytes.h"
#include "../channel.h"
#include "../kernel.h"
#include "../team.h"

enum { Length = 1024 };
typedef struct {
  int length, packed;
  Byte text[Length], out[2 * Length];
} Block;
static Channel toDo, done;

static void setUp(void) {
  openChannel(&toDo, 16, 1), openChannel(&done, 16, T - 1);
}

// Orders the bytes by the two that follow them.
static void sortContexts(const Block *block, Byte *sorted) {
  short order[2][Length];
  const int n = block->length;
  FOR (i, n)
    order[0][i] = i;
  FOR (pass, 2) {
    int starts[257] = {0};
    FOR (i, n)
      ++starts[block->text[i] + 1];
    FOR (c, 256)
      starts[c + 1] += starts[c];
    FOR (i, n)
      order[!pass][starts[block->text[(order[pass][i] + 2 - pass) % n]]++] =
          order[pass][i];
  }
  FOR (i, n)
    sorted[i] = block->text[order[0][i]];
}

static void compress(Block *block) {
  Byte ranks[Length];
  sortContexts(block, ranks);
  moveToFront(ranks, block->length);
  for (int i = 0; i < block->length;) {
    int run = 0;
    block->out[block->packed++] = ranks[i];
    while (i < block->length && !ranks[i] && run < 255)
      ++run, ++i;
    if (run)
      block->out[block->packed++] = run;
    else
      ++i;
  }
}

static void work(int t) {
  Block *block, *blocks;
  if (t > 0) {
    RECEIVE (block, &toDo)
      compress(block), post(&done, block);
    return leave(&done);
  }
  const int count = N / 8 + 2;
  NEW(blocks, count);
  FOR (b, count) {
    fillText(blocks[b].text, blocks[b].length = b < count - 1 ? Length : 90, b);
    post(&toDo, &blocks[b]);
  }
  leave(&toDo);
  RECEIVE (block, &done)
    keep(hashBytes(0, block->out, block->packed));
  free(blocks);
}

KERNELS({.name = "few-blocks", .setUp = setUp, .work = work})
