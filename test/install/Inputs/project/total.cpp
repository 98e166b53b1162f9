#include <bough/IO.h>
#include <iostream>

int main(int, char **argv) try {
  bough::Profile profile = bough::load(argv[1]);
  std::cout << profile.total(profile.metric("calls")) << '\n';
} catch (const bough::Error &error) {
  std::cout << "caught " << error.what() << '\n';
}
