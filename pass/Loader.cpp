// A plugin works only in the major version of LLVM that it was built for. This
// one uses nothing of LLVM, so any Clang can load it; it loads the plugin for
// that Clang, or says why it cannot.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <string>
#include <unistd.h>

namespace bough {

/// Stands for `PassPluginLibraryInfo`, whose layout differs between versions of
/// LLVM. In all of them it is returned in memory that the caller provides. A
/// type that cannot be copied is returned in the same way, and
/// `return getInfo()` has to hand the caller's memory straight on. So we can
/// forward the result without knowing its size.
struct Info {
  Info(const Info &) = delete;
};

namespace {

using GetInfo = Info (*)();

GetInfo getInfo;

/// Returns 0 if it cannot be told.
unsigned hostMajorVersion() {
  unsigned major = 0, minor = 0, patch = 0;
  using GetVersion = void (*)(unsigned *, unsigned *, unsigned *);
  if (void *get = dlsym(RTLD_DEFAULT, "LLVMGetVersion")) {
    reinterpret_cast<GetVersion>(get)(&major, &minor, &patch);
  } else if (Dl_info host;
             dladdr(dlsym(RTLD_DEFAULT, "LLVMContextCreate"), &host)) {
    // Before LLVM 16 only the library's name tells.
    if (const char *name = std::strstr(host.dli_fname, "libLLVM-"))
      major = std::strtoul(name + std::strlen("libLLVM-"), nullptr, 10);
  }
  return major;
}

/// Runs on loading, so that the plugin's options exist before they are parsed.
[[gnu::constructor]] void loadPlugin() {
  Dl_info loader;
  dladdr(reinterpret_cast<void *>(loadPlugin), &loader);
  const unsigned major = hostMajorVersion();
  const std::string version =
      major ? std::to_string(major) : "of unknown version";
  std::string path = loader.dli_fname;
  path.insert(path.rfind('.'), "-" + version);

  if (access(path.c_str(), F_OK) != 0) {
    std::fprintf(stderr,
                 "bough: error: this compiler is Clang %s, but Bough was built "
                 "for Clang " BOUGH_LLVM_VERSIONS "\n",
                 version.c_str());
    _exit(1);
  }
  void *plugin = dlopen(path.c_str(), RTLD_NOW);
  if (!plugin) {
    std::fprintf(stderr, "bough: error: %s\n", dlerror());
    _exit(1);
  }
  getInfo = reinterpret_cast<GetInfo>(dlsym(plugin, "llvmGetPassPluginInfo"));
}

} // namespace

[[gnu::visibility("default")]] Info
getPluginInfo() __asm__("llvmGetPassPluginInfo");
Info getPluginInfo() { return getInfo(); }

} // namespace bough
