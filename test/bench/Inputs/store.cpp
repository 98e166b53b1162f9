// A key-value store in which comparing, iterating and filtering are all virtual.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <vector>

struct Order {
  virtual ~Order() = default;
  virtual int compare(std::string_view left, std::string_view right) const = 0;
};
struct Bytewise : Order {
  int compare(std::string_view left, std::string_view right) const override { return left.compare(right); }
};
// The last byte of a key is its version, and the newest comes first.
struct Versioned : Order {
  explicit Versioned(const Order &names) : names(names) {}
  int compare(std::string_view left, std::string_view right) const override {
    const int result = names.compare(left.substr(0, left.size() - 1), right.substr(0, right.size() - 1));
    return result ? result : right.back() - left.back();
  }
  const Order &names;
};

struct Cursor {
  virtual ~Cursor() = default;
  virtual bool valid() const = 0;
  virtual void seek(std::string_view key) = 0;
  virtual void next() = 0;
  virtual std::string_view key() const = 0;
};
using Cursors = std::vector<std::unique_ptr<Cursor>>;

struct Loose : Cursor {
  Loose(const Order &order, std::vector<std::string> keys) : order(order), keys(std::move(keys)) {}
  bool valid() const override { return at < keys.size(); }
  void seek(std::string_view key) override {
    at = std::partition_point(keys.begin(), keys.end(), [&](auto &own) { return order.compare(own, key) < 0; }) - keys.begin();
  }
  void next() override { ++at; }
  std::string_view key() const override { return keys[at]; }
  const Order &order;
  std::vector<std::string> keys;
  std::size_t at = 0;
};

// Keeps of each key only what differs from the one before, apart from every 16th.
struct Packed : Cursor {
  Packed(const Order &order, const std::vector<std::string> &keys) : order(order) {
    for (std::size_t index = 0; index < keys.size(); ++index) {
      const std::string &key = keys[index];
      std::size_t shared = 0;
      if (index % 16)
        shared = std::mismatch(key.begin(), key.end(), keys[index - 1].begin(), keys[index - 1].end()).first - key.begin();
      else
        restarts.push_back(bytes.size());
      bytes += {char(shared), char(key.size() - shared)};
      bytes.append(key, shared);
    }
  }
  bool valid() const override { return !current.empty(); }
  void seek(std::string_view key) override {
    at = std::partition_point(restarts.begin() + 1, restarts.end(), [&](std::size_t start) {
      return order.compare({&bytes[start + 2], std::size_t(bytes[start + 1])}, key) < 0;
    })[-1];
    do next(); while (valid() && order.compare(current, key) < 0);
  }
  void next() override {
    if (at == bytes.size()) return current.clear();
    current.resize(bytes[at]);
    current.append(bytes, at + 2, bytes[at + 1]);
    at += 2 + bytes[at + 1];
  }
  std::string_view key() const override { return current; }
  const Order &order;
  std::string bytes, current;
  std::vector<std::size_t> restarts;
  std::size_t at = 0;
};

struct Merged : Cursor {
  Merged(const Order &order, Cursors parts) : order(order), parts(std::move(parts)) {}
  bool valid() const override { return least; }
  void seek(std::string_view key) override {
    for (auto &part : parts) part->seek(key);
    choose();
  }
  void next() override { least->next(), choose(); }
  std::string_view key() const override { return least->key(); }
  void choose() {
    least = nullptr;
    for (auto &part : parts)
      if (part->valid() && (!least || order.compare(part->key(), least->key()) < 0)) least = part.get();
  }
  const Order &order;
  Cursors parts;
  Cursor *least = nullptr;
};

int main(int argc, char **argv) {
  std::mt19937 random(1);
  const auto anyKey = [&] { return "user/" + std::to_string(random() % 1000000) + "/mail" + char('a' + random() % 8); };
  const Bytewise names;
  const Versioned order(names);
  Cursors levels;
  for (int level = 0; level < 6; ++level) {
    std::vector<std::string> keys(1000 << level);
    std::generate(keys.begin(), keys.end(), anyKey);
    std::sort(keys.begin(), keys.end(), [&](auto &left, auto &right) { return order.compare(left, right) < 0; });
    if (level < 2) levels.push_back(std::make_unique<Loose>(order, keys));
    else levels.push_back(std::make_unique<Packed>(order, keys));
  }
  const std::unique_ptr<Cursor> all = std::make_unique<Merged>(order, std::move(levels));
  unsigned long sum = 0;
  for (int scan = argc > 1 ? std::atoi(argv[1]) : 60000; scan > 0; --scan) {
    all->seek(anyKey());
    for (int row = 0; row < 40 && all->valid(); ++row, all->next()) sum = sum * 31 + all->key().back();
  }
  std::printf("%lu\n", sum);
}
