// nvcc: -I/usr/include/Imath -lImath
#include <ImathBox.h>
#include <ImathMatrix.h>
#include <ImathQuat.h>
#include <ImathVec.h>

#include "check.cuh"

__global__ void shifted_length(float *out, Imath::V3f point) {
  *out = (point * Imath::M44f().translate(Imath::V3f(1, 1, 0))).length();
}

int main() {
  HOLDS(result_of(shifted_length, Imath::V3f(2, 3, 0)) == 5);
  HOLDS(Imath::Box3f({0, 0, 0}, {2, 2, 2}).center().x == 1);
  return verdict();
}
