// nvcc: -Xcompiler -fopenmp
// The usual OpenMP constructs in the host code of a .cu file.
#include <omp.h>

#include <cstdio>
#include <string>
#include <vector>

static int failures = 0;
#define EXPECT(condition) \
  if (!(condition)) ++failures, printf("line %d: %s\n", __LINE__, #condition)

#define CHECK_LOOP(Index, count, clause)                                      \
  {                                                                           \
    std::vector<int> hits(count);                                             \
    long last = -1, total = 0;                                                \
    const Index end = count;                                                  \
    _Pragma(clause) for (Index i = 0; i < end; ++i) ++hits[i], last = i, total += i; \
    EXPECT(hits == std::vector<int>(count, 1));                               \
    EXPECT(last == count - 1 && total == count * (count - 1L) / 2);           \
  }
#define CHECK_SCHEDULE(clause) \
  CHECK_LOOP(int, 1001, clause) CHECK_LOOP(unsigned, 2, clause) CHECK_LOOP(long, 1, clause) CHECK_LOOP(size_t, 77, clause)

static void loops() {
  CHECK_SCHEDULE("omp parallel for lastprivate(last) reduction(+ : total)")
  CHECK_SCHEDULE("omp parallel for lastprivate(last) reduction(+ : total) schedule(static, 7)")
  CHECK_SCHEDULE("omp parallel for lastprivate(last) reduction(+ : total) schedule(dynamic, 3)")
  CHECK_SCHEDULE("omp parallel for lastprivate(last) reduction(+ : total) schedule(guided)")
  CHECK_SCHEDULE("omp parallel for lastprivate(last) reduction(+ : total) schedule(runtime)")
  CHECK_SCHEDULE("omp parallel for lastprivate(last) reduction(+ : total) schedule(auto)")

  std::string order;
  int inner = 0;
#pragma omp parallel for ordered schedule(dynamic)
  for (int i = 0; i < 10; ++i) {
#pragma omp parallel for schedule(dynamic) if (i % 2)
    for (int j = 0; j < 5; ++j) {
#pragma omp atomic
      ++inner;
    }
#pragma omp ordered
    order += char('0' + i);
  }
  EXPECT(order == "0123456789" && inner == 50);
}

static void turns() {
  int plain = 0, named = 0, locked = 0, singles = 0, masters = 0, copies = 0, sections = 0;
  omp_nest_lock_t lock;
  omp_init_nest_lock(&lock);
#pragma omp parallel
  {
    for (int i = 0; i < 1000; ++i) {
#pragma omp critical
      ++plain;
#pragma omp critical(other)
      ++named;
      omp_set_nest_lock(&lock), ++locked, omp_unset_nest_lock(&lock);
    }
    int secret = 0;
#pragma omp single copyprivate(secret)
    secret = 5, ++singles;
#pragma omp atomic
    copies += secret;
#pragma omp master
    ++masters;
#pragma omp sections reduction(+ : sections)
    {
      sections += 1;
#pragma omp section
      sections += 10;
    }
  }
  EXPECT(plain == 4000 && named == 4000 && locked == 4000);
  EXPECT(singles == 1 && masters == 1 && copies == 20 && sections == 11);
}

static int fibonacci(int n) {
  if (n < 2) return n;
  int a, b;
#pragma omp task shared(a) if (n > 8)
  a = fibonacci(n - 1);
#pragma omp task shared(b) untied
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

static void tasks() {
  int result = 0;
  std::string chain, word = "a word too long for a string's own buffer";
  std::vector<size_t> sizes(100);
#pragma omp parallel
#pragma omp single
  {
    result = fibonacci(16);
    for (char c = 'a'; c <= 'e'; ++c) {
#pragma omp task depend(inout : chain) depend(in : word)
      chain += c;
    }
#pragma omp taskloop grainsize(7) firstprivate(word)
    for (int i = 0; i < 100; ++i) sizes[i] += word.size();
  }
  EXPECT(result == 987 && chain == "abcde");
  EXPECT(sizes == std::vector<size_t>(100, word.size()));
}

int main() {
  omp_set_num_threads(4);
  loops();
  turns();
  tasks();
  if (failures == 0) puts("PASSED");
  return failures != 0;
}
