// A nearest-neighbour index (Debian's libhnswlib-dev), built and searched by
// four threads: heaps, locks and an indirect call for each distance.
#include <cstdio>
#include <hnswlib/hnswlib.h>
#include <thread>

constexpr int Points = 12000, Dimensions = 16, Threads = 4;

template <typename Work>
static void forEachPoint(Work work) {
  std::vector<std::thread> team;
  for (int first = 0; first < Threads; ++first)
    team.emplace_back([=] {
      for (int point = first; point < Points; point += Threads)
        work(point);
    });
  for (std::thread &thread : team)
    thread.join();
}

int main() {
  std::mt19937 random;
  std::vector<float> points(Points * Dimensions);
  for (float &value : points)
    value = random() % 1000;
  hnswlib::L2Space space(Dimensions);
  hnswlib::HierarchicalNSW<float> index(&space, Points, 16, 60);
  forEachPoint([&](int i) { index.addPoint(&points[i * Dimensions], i); });
  std::atomic<int> found = 0;
  forEachPoint([&](int i) {
    found += index.searchKnn(&points[i * Dimensions], 10).size();
  });
  std::printf("%d\n", found.load());
}
