#include <dlfcn.h>

int main(void) {
  for (int round = 0; round < 2; round++) {
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    ((int (*)(void))dlsym(plugin, "work"))();
    dlclose(plugin);
  }
}
