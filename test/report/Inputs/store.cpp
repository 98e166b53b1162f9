// A key-value store, with tags, two threads that leak unequally, a contended lock,
// system frames, library calls and time in the kernel. With -DCHANGED, hashing is
// dearer and a function is gone.
#include <bough.h>
#include <fcntl.h>
#include <map>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static std::map<unsigned, int> table;
static void *volatile kept;
static volatile unsigned sink;

#ifdef CHANGED
constexpr int Rounds = 90;
#else
constexpr int Rounds = 30;
static void retired() { sink = 1; }
#endif

static unsigned hash(unsigned key) {
  for (int round = 0; round < Rounds; ++round)
    sink = key = key * 31 + round;
  return key;
}

static void get(unsigned key) { sink = table.count(hash(key)); }
static void set(unsigned key) { table[hash(key)] = key; }
static void keep(size_t bytes) { kept = malloc(bytes); }

static void *reader(void *) {
  pthread_mutex_lock(&table_lock);
  bough_tag("get");
  for (unsigned key = 0; key < 3000; ++key)
    get(key);
  bough_tag(nullptr);
  pthread_mutex_unlock(&table_lock);
  keep(24);
  return nullptr;
}

static void flush() {
  static char zeros[1 << 20];
  int source = open("/dev/zero", O_RDONLY);
  for (int i = 0; i < 3000; ++i)
    sink = read(source, zeros, sizeof zeros);
}

int main() {
  pthread_t thread;
  pthread_mutex_lock(&table_lock);
  pthread_create(&thread, nullptr, reader, nullptr);
  bough_tag("set");
  for (unsigned key = 0; key < 1000; ++key)
    set(key);
  bough_tag("<flush>");
  flush();
  bough_tag(nullptr);
  keep(16 << 20);
  usleep(200000);
  pthread_mutex_unlock(&table_lock);
  pthread_join(thread, nullptr);
#ifndef CHANGED
  retired();
#endif
}
