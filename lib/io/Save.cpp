#include "bough/IO.h"
#include "formats/Stored.h"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fmt/format.h>
#include <fstream>
#include <iostream>
#include <unistd.h>

namespace bough {

namespace fs = std::filesystem;

namespace {

/// A new file that no folder lists yet.
class UnnamedFile {
public:
  explicit UnnamedFile(const fs::path &folder)
      : Descriptor(
            open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)) {}
  UnnamedFile(const UnnamedFile &) = delete;
  ~UnnamedFile() {
    if (Descriptor >= 0)
      close(Descriptor);
  }

  /// False where the file system has no such files, or /proc is not mounted.
  explicit operator bool() const { return access(path().c_str(), W_OK) == 0; }
  std::string path() const {
    return fmt::format("/proc/self/fd/{}", Descriptor);
  }
  bool link(const fs::path &name) const {
    return linkat(AT_FDCWD, path().c_str(), AT_FDCWD, name.c_str(),
                  AT_SYMLINK_FOLLOW) == 0;
  }

private:
  int Descriptor;
};

/// Makes the signals that ask a job to stop wait until this is destroyed.
class StopRequestsHeld {
public:
  StopRequestsHeld() {
    sigset_t requests;
    sigemptyset(&requests);
    for (int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM})
      sigaddset(&requests, signal);
    pthread_sigmask(SIG_BLOCK, &requests, &Earlier);
  }
  StopRequestsHeld(const StopRequestsHeld &) = delete;
  ~StopRequestsHeld() { pthread_sigmask(SIG_SETMASK, &Earlier, nullptr); }

private:
  sigset_t Earlier;
};

} // namespace

[[noreturn]] static void throwCannotWrite(std::string_view name) {
  throw Error(fmt::format("cannot write {}: {}", name, std::strerror(errno)));
}

static void writeTo(const fs::path &path, std::string_view name,
                    const std::function<void(std::ostream &)> &write) {
  std::ofstream out(path, std::ios::binary);
  if (out)
    write(out);
  if (out)
    out.close();
  if (!out)
    throwCannotWrite(name);
}

void replaceFile(const std::string &path,
                 const std::function<void(std::ostream &)> &write) {
  if (path == "-") {
    write(std::cout);
    if (!std::cout.flush())
      throwCannotWrite("standard output");
    return;
  }

  // Renaming must not replace a device or a pipe, so those are written to
  // directly. Nor must it replace a symbolic link, so that is resolved.
  std::error_code error;
  fs::file_status earlier = fs::status(path, error);
  if (fs::exists(earlier) && !fs::is_regular_file(earlier))
    return writeTo(path, path, write);
  fs::path target = fs::canonical(path, error);
  if (error)
    target = path;

  // If the file system allows it, the new file has no name while it is being
  // written. It then disappears with the process, however that ends.
  fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
  UnnamedFile unnamed(folder);
  if (unnamed)
    writeTo(unnamed.path(), path, write);

  static std::atomic<unsigned> serial;
  fs::path temporary =
      folder / fmt::format(".bough-{}-{}.tmp", getpid(), serial++);
  StopRequestsHeld held;
  try {
    if (!unnamed)
      writeTo(temporary, path, write);
    else if (fs::remove(temporary, error); !unnamed.link(temporary))
      throwCannotWrite(path);
    if (fs::exists(earlier))
      fs::permissions(temporary, earlier.permissions(), error);
    if (std::rename(temporary.c_str(), target.c_str()) != 0)
      throwCannotWrite(path);
  } catch (...) {
    fs::remove(temporary, error);
    throw;
  }
}

void save(const Profile &profile, const std::string &path) {
  save(profile, path, /*compression=*/0);
}

void save(const Profile &profile, const std::string &path, int compression) {
  replaceFile(path, [&](std::ostream &out) {
    writeStoredAtLevel(profile, compression, out);
  });
}

} // namespace bough
