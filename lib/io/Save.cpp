#include "io/Formats.h"

#include <atomic>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fmt/core.h>
#include <fstream>
#include <iostream>
#include <unistd.h>

namespace bough {

namespace fs = std::filesystem;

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

  // A device or a pipe must not be renamed over, nor a link to a file.
  std::error_code error;
  fs::file_status earlier = fs::status(path, error);
  if (fs::exists(earlier) && !fs::is_regular_file(earlier))
    return writeTo(path, path, write);
  fs::path target = fs::canonical(path, error);
  if (error)
    target = path;

  static std::atomic<unsigned> serial;
  fs::path temporary = target.parent_path() /
                       fmt::format(".bough-{}-{}.tmp", getpid(), serial++);
  try {
    writeTo(temporary, path, write);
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
  replaceFile(path, [&](std::ostream &out) { writeStored(profile, {}, out); });
}

} // namespace bough
