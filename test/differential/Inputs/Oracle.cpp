// Counts a generated program's contexts in the plainest way, by the folding rule
// as the manual words it, and writes them to calls.txt and iterations.txt.
#include "Oracle.h"

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

using Path = std::vector<std::string>;

static Path path;
static struct Counts {
  std::map<Path, long> calls, iterations;
  static void write(const char *name, const std::map<Path, long> &counts) {
    std::ofstream file(name);
    for (const auto &[stack, count] : counts) {
      for (size_t i = 0; i < stack.size(); ++i)
        file << (i ? ";" : "") << stack[i];
      file << ' ' << count << '\n';
    }
  }
  ~Counts() { write("calls.txt", calls), write("iterations.txt", iterations); }
} counts;

static std::string loopAt(int line) { return "loop@main.cpp:" + std::to_string(line); }
static bool isLoop(const std::string &frame) { return frame.starts_with("loop@"); }

/// Leaves the loops of the innermost function, and returns them.
static Path leaveLoops() {
  const auto first = std::find_if_not(path.rbegin(), path.rend(), isLoop).base();
  const Path loops(first, path.end());
  path.erase(first, path.end());
  return loops;
}

static bool foldsInto(Path::iterator nearest) {
  return std::all_of(nearest + 1, path.end(), [&](const std::string &below) {
    return isLoop(below) || std::count(path.begin(), nearest, below);
  });
}

static void enter(const char *name) {
  const auto nearest = std::find(path.rbegin(), path.rend(), name);
  if (nearest != path.rend() && foldsInto(nearest.base() - 1))
    path.erase(nearest.base(), path.end());
  else
    path.push_back(name);
}

struct Saved { Path path; };

Frame::Frame(const char *name) : name(name), caller(new Saved{path}) {
  enter(name);
  ++counts.calls[path];
}

Frame::~Frame() {
  path = caller->path;
  delete caller;
}

Loop::Loop(int line) {
  path.push_back(loopAt(line));
  ++counts.calls[path];
}

Loop::~Loop() { path.pop_back(); }

void iterate() { ++counts.iterations[path]; }

void within(const char *lines) {
  const Path before = leaveLoops();
  std::istringstream stream(lines);
  for (int line; stream >> line;) {
    path.push_back(loopAt(line));
    if (!std::count(before.begin(), before.end(), path.back()))
      ++counts.calls[path];
  }
}

Away::Away(Frame &frame) : frame(frame), loops(new Saved{leaveLoops()}) {
  path = frame.caller->path;
}

Away::~Away() {
  frame.caller->path = path;
  enter(frame.name);
  if (resumed)
    ++counts.calls[path];
  path.insert(path.end(), loops->path.begin(), loops->path.end());
  delete loops;
}
