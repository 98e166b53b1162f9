// Counts a generated program's contexts in the plainest way, by the folding rule
// as the manual words it, and writes them to calls.txt and iterations.txt.
#include <algorithm>
#include <fstream>
#include <map>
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

static bool foldsInto(Path::iterator nearest) {
  return std::all_of(nearest + 1, path.end(), [&](const std::string &below) {
    return below.rfind("loop@", 0) == 0 || std::count(path.begin(), nearest, below);
  });
}

struct Frame { Frame(const char *name, int line); ~Frame(); void iterate(); void *from; };

Frame::Frame(const char *name, int line) : from(new Path(path)) {
  auto nearest = name ? std::find(path.rbegin(), path.rend(), name) : path.rend();
  if (nearest != path.rend() && foldsInto(nearest.base() - 1))
    path.erase(nearest.base(), path.end());
  else
    path.push_back(name ? name : "loop@main.cpp:" + std::to_string(line));
  ++counts.calls[path];
}

Frame::~Frame() {
  path = *static_cast<Path *>(from);
  delete static_cast<Path *>(from);
}

void Frame::iterate() { ++counts.iterations[path]; }
