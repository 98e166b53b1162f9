// A recursive-descent parser and printer (Debian's libtomlplusplus-dev):
// virtual calls, streams and maps.
#include <cstdio>
#include <sstream>
#include <toml++/toml.h>

int main() {
  std::ostringstream text;
  for (int i = 0; i < 1500; ++i)
    text << "[[servers]]\nname = \"node " << i << "\"\nports = [" << i << ", "
         << i * 7 << "]\nload = " << i << ".25\nsince = 2020-01-" << 10 + i % 18
         << "T07:32:00Z\nlimits = { cpu = " << i % 64 << ", shared = true }\n";
  std::string source = text.str();
  std::size_t bytes = 0;
  for (int round = 0; round < 30; ++round) {
    std::ostringstream printed;
    printed << toml::parse(source);
    bytes += (source = printed.str()).size();
  }
  std::printf("%zu\n", bytes);
}
