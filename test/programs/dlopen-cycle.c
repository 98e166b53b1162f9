// dlopen, dlclose and dlopen again: the plugin really unloads, and its counts outlive it.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static volatile long total;

void host_leaf(void) { total++; }

int use_plugin(int n) {
  void *handle = dlopen("./plugin.so", RTLD_NOW);
  if (!handle) { puts(dlerror()); exit(1); }
  int (*run)(int, void (*)(void)) = dlsym(handle, "plugin_run");
  int runs = run(n, host_leaf);
  dlclose(handle);
  return runs;
}

int main(void) {
  int runs = 0;
  for (int n = 1; n <= 3; n++) runs += use_plugin(n);
  host_leaf();
  printf("total %ld runs %d\n", total, runs);
  return 0;
}

// RUN: %exact
// BUILD: $CC $FLAGS -fPIC -shared plugin.c -o plugin.so
// BUILD: $CC $FLAGS main.c -ldl -o prog
// CALLS: main 1
// CALLS: main;host_leaf 1
// CALLS: main;use_plugin 3
// CALLS: main;use_plugin;plugin_run 3
// CALLS: main;use_plugin;plugin_run;plugin_step 6
// CALLS: main;use_plugin;plugin_run;plugin_step;host_leaf 6

//--- plugin.c
// The plugin; its run counter restarts at each fresh load.
static int runs;

static void plugin_step(void (*visit)(void)) { visit(); }

int plugin_run(int n, void (*visit)(void)) {
  for (int i = 0; i < n; i++) plugin_step(visit);
  return ++runs;
}
