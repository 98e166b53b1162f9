// A reader, a pool of packers and a writer that restores the order. Buffers go
// back to the reader on a free list.

#include "../bytes.h"
#include "../channel.h"
#include "../kernel.h"
#include "../team.h"

enum { Length = 1536 };
typedef struct {
  int number, packed;
  unsigned check;
  Byte in[Length], out[Length];
} Buffer;
static Channel spare, full, packed;
static struct {
  long in, out;
  unsigned check;
} totals;

static void setUp(void) {
  openChannel(&spare, 64, 1), openChannel(&full, 8, 1),
      openChannel(&packed, 64, T - 2);
  FOR (b, 2 * T)
    post(&spare, malloc(sizeof(Buffer)));
}

static void reader(void) {
  FOR (number, 2 * N) {
    Buffer *buffer = receive(&spare);
    buffer->number = number;
    fillText(buffer->in, Length, number);
    totals.in += Length;
    post(&full, buffer);
  }
  leave(&full);
}

static void packer(void) {
  Buffer *buffer;
  RECEIVE (buffer, &full) {
    buffer->packed = packMatches(buffer->out, buffer->in, Length, 0);
    buffer->check = hashBytes(0, buffer->in, Length);
    post(&packed, buffer);
  }
  leave(&packed);
}

static void writer(void) {
  Buffer *early[129] = {0}, *buffer;
  int next = 0;
  RECEIVE (buffer, &packed)
    for (early[buffer->number] = buffer; early[next];
         post(&spare, early[next++])) {
      totals.check = hashBytes(totals.check ^ early[next]->check,
                               early[next]->out, early[next]->packed);
      totals.out += early[next]->packed;
    }
}

static void work(int t) { t == 0 ? reader() : t == 1 ? writer() : packer(); }

static void report(void) {
  keep(totals.check + (double)totals.out / totals.in);
}

KERNELS(
    {.name = "ordered-writer", .setUp = setUp, .work = work, .finish = report})
