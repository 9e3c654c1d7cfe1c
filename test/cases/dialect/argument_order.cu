// nvcc: -std=c++17
// On x86, g++ evaluates a call's arguments from right to left, and programs that draw random numbers there show it.
#include <string>
#include <vector>

#include "expect.cuh"

#ifdef __x86_64__
constexpr int call_order = 321, pair_order = 21;
#else
constexpr int call_order = 123, pair_order = 12;
#endif

static int drawn;
static int draw() { return ++drawn; }
#define EXPECT_DRAWN(got, want) (drawn = 0, EXPECT(got, want))

static int digits(int a, int b, int c) { return a * 100 + b * 10 + c; }
static int digits(int3 v) { return digits(v.x, v.y, v.z); }
static int3 drawn_vector() { return make_int3(0, 0, draw()); }
static int of_vectors(int3 a, const int3 &b) { return a.z * 10 + b.z; }
static const int &first(const int &a, const int &) { return a; }
static std::string text() { return std::to_string(draw()); }
static std::string joined(const std::string &a, const std::string &b) { return a + b; }
static size_t length(std::string a, std::string b) { return a.size() + b.size(); }
constexpr int sum(int a, int b) { return a + b; }

struct Pair {
  static inline int alive = 0;
  int value;
  Pair(int a, int b) : value(a * 10 + b) { ++alive; }
  Pair(const Pair &other) : value(other.value) { ++alive; }
  virtual ~Pair() { --alive; }
  virtual int with(int a, int b) const { return value * 100 + a * 10 + b; }
  int twice() const { return with(draw(), draw()); }
};
struct Negative : Pair {
  using Pair::Pair;
  int with(int a, int b) const override { return -Pair::with(a, b); }
};
static Pair returned() { return Pair(draw(), draw()); }

namespace inner {
template <class T>
T in_template() { return digits(draw(), draw(), draw()); }
}

__device__ int next(int *counter) { return ++*counter; }
__global__ void on_device(int *out) {
  const int3 v = make_int3(next(out), next(out), next(out));
  out[1] = v.x * 100 + v.y * 10 + v.z;
}

int main() {
  EXPECT_DRAWN(digits(make_int3(draw(), draw(), draw())), call_order);
  EXPECT_DRAWN(digits(int3{draw(), draw(), draw()}), 123);
  EXPECT_DRAWN(of_vectors(drawn_vector(), drawn_vector()), pair_order);
  EXPECT_DRAWN(first(draw(), draw()), pair_order / 10);
  EXPECT_DRAWN(std::stoi(joined(text(), text())), pair_order);
  EXPECT_DRAWN(length(text(), text()), 2);
  EXPECT_DRAWN(inner::in_template<int>(), call_order);
  EXPECT_DRAWN(inner::in_template<long>(), call_order);
  EXPECT_DRAWN([] { return digits(draw(), draw(), draw()); }(), call_order);
  EXPECT_DRAWN([](auto zero) { return digits(draw(), draw(), draw()) + zero; }(0), call_order);
  EXPECT_DRAWN(returned().value, pair_order);
  EXPECT_DRAWN((Pair{draw(), draw()}.value), 12);
  EXPECT_DRAWN(Pair(0, draw()).with(draw(), draw()), 100 + pair_order + 11);
  {
    drawn = 0;
    const Pair local(draw(), draw());
    EXPECT(local.value, pair_order);
    drawn = 0;
    const Pair *derived = new Negative(draw(), draw());
    EXPECT_DRAWN(derived->twice(), -pair_order * 101);
    delete derived;
    std::vector<Pair> pairs;
    EXPECT_DRAWN(pairs.emplace_back(draw(), draw()).value, pair_order);
  }
  EXPECT(Pair::alive, 0);

  char line[8];
  drawn = 0;
  snprintf(line, sizeof line, "%d%d", draw(), draw());
  EXPECT(std::stoi(line), pair_order);
  constexpr int constant = sum(sum(1, 2), sum(3, 4));
  static const int once = sum(sum(1, 2), sum(3, 4));
  EXPECT(constant + once + sizeof(char[constant]), 30);

  int *out = results();
  on_device<<<1, 1>>>(out);
  finish_kernels();
  EXPECT(out[1], 123);
  return verdict();
}
