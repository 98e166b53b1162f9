// Functions whose names are hard to spell, for printed_names.py.
#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <vector>

std::string label(int) { return {}; }
[[gnu::abi_tag("v2")]] int tagged() { return 0; }
int operator""_km(unsigned long long) { return 0; }
int take(char) { return 0; }
int take(const char *) { return 0; }
int take(int (&)[3]) { return 0; }
int take(void (*)(int, ...)) { return 0; }

struct Vec {
  Vec() {}
  Vec(const Vec &) {}
  ~Vec() {}
  int size() const { return 0; }
  int size() { return 0; }
  int get() & { return 0; }
  int get() && { return 0; }
  int get() const volatile & { return 0; }
  int operator[](int) const { return 0; }
  int operator*() const { return 0; }
  int operator*(int) const { return 0; }
  int operator*=(int) { return 0; }
  int operator()() { return 0; }
  int operator->*(int) { return 0; }
  int operator,(int) { return 0; }
  int operator/(int) { return 0; }
  int operator|(int) { return 0; }
  int operator<=>(int) const { return 0; }
  bool operator==(const Vec &) const { return true; }
  Vec &operator=(const Vec &) { return *this; }
  operator const char *() const { return ""; }
  explicit operator std::string() const { return {}; }
  template <typename T> int operator<(T) { return 0; }
  template <typename T> int operator<<(T) { return 0; }
  static void *operator new[](std::size_t size) { return ::operator new(size); }
  static void operator delete[](void *block) { ::operator delete(block); }
};

namespace {
struct Hidden {
  int run(Hidden) const { return 0; }
};
} // namespace

template <typename T> struct Box {
  template <int N> auto each(T value) const {
    struct Local {
      int step(T) { return N; }
    };
    auto generic = [](auto item) { return sizeof item; };
    auto plain = [&]() mutable { return Local().step(value); };
    return plain() + generic(1) + generic(value);
  }
};

template <typename T> auto sum(T a) -> decltype(a / a + a) { return a; }
template <typename T> int (*chooser(T))(char) { return take; }
template <typename T> int array(T *) { return 0; }
template <typename T> requires(sizeof(T) > 1) int wide(T) { return 0; }
struct Point { int x, y; };
template <Point P> int at() { return P.x; }
int größe() { return 0; }

static int helper() { return 0; }
int other();

int main() {
  int three[3] = {};
  label(tagged() + 1_km + take('a') + take("") + take(three) + helper());
  take(static_cast<void (*)(int, ...)>(nullptr));
  Vec v, w = v;
  const Vec &c = v;
  c.size(), v.size(), v.get(), Vec().get(), c.get(), c[0], (void)*c;
  (void)(c * 2), v *= 2, v(), (void)(v->*1), (v, 1), (void)(v / 1), (void)(v | 1);
  (void)(c <=> 1), (void)(c == w), v = w, (void)(v < 1.0), (void)(v << 'c');
  (void)static_cast<const char *>(c), (void)c.operator std::string();
  delete[] new Vec[1];
  Hidden().run({});
  Box<std::string>().each<1>(""), Box<Hidden>().each<2>({});
  sum(1), sum(1.0), chooser(1), array(&three), wide(1), at<Point{1, 2}>();
  größe(), other();

  std::map<std::string, std::vector<int>> index;
  index["a"] = {3, 1, 2};
  std::function<bool(int, int)> less = [](int a, int b) { return a < b; };
  std::sort(index["a"].begin(), index["a"].end(), less);
}
