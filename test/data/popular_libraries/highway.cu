// nvcc: -lhwy
#include <hwy/highway.h>

#include "check.cuh"

HWY_BEFORE_NAMESPACE();
static float sum_of_roots(float x) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<float> tag;
  return hn::GetLane(hn::SumOfLanes(tag, hn::Sqrt(hn::Set(tag, x)))) / hn::Lanes(tag);
}
HWY_AFTER_NAMESPACE();

int main() {
  HOLDS(sum_of_roots(9) == 3);
  return verdict();
}
