// A plain host with many keys loads two plugins, one after the other at one
// address, and calls them from threads that were there before.
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static void *use(void *path) {
  void *plugin = dlopen(path, RTLD_NOW);
  if (!plugin) return puts(dlerror()), NULL;
  printf("%d\n", ((int (*)(void))dlsym(plugin, "run"))());
  dlclose(plugin);
  return NULL;
}

int main(void) {
  pthread_key_t key;
  for (int i = 0; i < 40; i++) pthread_key_create(&key, NULL);
  for (int i = 0; i < 300; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, use, i % 3 ? "./apple.so" : "./berry.so");
    pthread_join(thread, NULL);
  }
  use("./berry.so");
}

// RUN: %exact
// BUILD: $CC $FLAGS -shared -fPIC -DNAME=apple plugin.c -o apple.so
// BUILD: $CC $FLAGS -shared -DNAME=berry plugin.c -o berry.so
// BUILD: $PLAIN main.c -o prog
// CALLS: run 301
// CALLS: run;apple 200
// CALLS: run;berry 101

//--- plugin.c
__attribute__((noinline)) static int NAME(void) { return __func__[0]; }
int run(void) { return NAME(); }
