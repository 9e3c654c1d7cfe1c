// nvcc: -lgmock -lgtest
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "check.cuh"

struct Sink {
  MOCK_METHOD(void, take, (int));
};

template <class T> struct Kernel : testing::Test {};
TYPED_TEST_SUITE(Kernel, testing::Types<short>);
TYPED_TEST(Kernel, Doubles) {
  Sink sink;
  EXPECT_CALL(sink, take(4));
  sink.take(result_of(twice, TypeParam(2)));
  EXPECT_FLOAT_EQ(result_of(twice, 3), 6);
}

int main() {
  testing::InitGoogleMock();
  HOLDS(RUN_ALL_TESTS() == 0 && testing::UnitTest::GetInstance()->successful_test_count() == 1);
  return verdict();
}
