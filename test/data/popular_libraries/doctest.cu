// nvcc:
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "check.cuh"

TEST_CASE_TEMPLATE("a kernel doubles", T, int, short) {
  SUBCASE("exactly") { CHECK(result_of(twice, T(2)) == 4); }
}

int main() {
  HOLDS(doctest::Context().run() == 0);
  return verdict();
}
