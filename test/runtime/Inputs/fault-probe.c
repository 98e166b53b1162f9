static long total;
static void after(void) { total++; }
void probe(volatile int *address) { total += *address; after(); }
