#include "driver/steps/mend_ptx.hpp"

#include <catch2/catch.hpp>

using cuferry::driver::mend_ptx;

TEST_CASE("the target is renamed and keeps its options") {
  CHECK(mend_ptx(".target sm_100, debug\n", "sm_100f") == ".target sm_100f, debug\n");
}

TEST_CASE("a store narrower than its register goes through a move") {
  CHECK(mend_ptx("\tst.b32 [%rd1], %rd2;\n", "") ==
        "\t{ .reg .b64 %low16; mov.b64 %low16, %rd2;\tst.b32 [%rd1], %low16; }\n");
  CHECK_THAT(mend_ptx("\t@%p1 st.v2.b8 [%rd1], {%r1, %rs2};\n", ""),
             Catch::Matches(R"([^]*\{%low\d+, %low\d+\}; \}\n)"));
}

TEST_CASE("other stores stay") {
  const std::string stores = "\tst.global.b32 [%rd1], %r2;\n\tst.b8 [%rd1], 7;\n\tst.v2.b64 [%rd1], {%rd2, %rd3};\n";
  CHECK(mend_ptx(stores, "") == stores);
}

TEST_CASE("LLVM's tests for equality become signed") {
  CHECK(mend_ptx("\tsetp.ne.b32 \t%p1, %r1, 0;\n", "") == "\tsetp.ne.s32 \t%p1, %r1, 0;\n");
  CHECK(mend_ptx("\tsetp.eq.b32 p, f, g;\n", "") == "\tsetp.eq.b32 p, f, g;\n");
}
