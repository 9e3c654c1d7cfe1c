// nvcc:
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

#include "check.cuh"

TEMPLATE_TEST_CASE("a kernel doubles", "", int, short) {
  const TestType value = GENERATE(1, 2);
  SECTION("exactly") { REQUIRE(result_of(twice, value) == Approx(2 * value)); }
}

int main() {
  HOLDS(Catch::Session().run() == 0);
  return verdict();
}
