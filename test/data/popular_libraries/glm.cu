// nvcc: -DGLM_FORCE_CUDA -DGLM_ENABLE_EXPERIMENTAL
#include <cuda.h>

#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/gtx/norm.hpp>

#include "check.cuh"

__host__ __device__ glm::vec3 moved(glm::vec3 point) {
  const glm::mat4 shift = glm::translate(glm::mat4(1), glm::vec3(1, 2, 3));
  const glm::vec3 back = glm::inverse(shift) * glm::vec4(point, 1);
  return glm::quat(1, 0, 0, 0) * glm::clamp(back, 0.0f, 4.0f) + glm::normalize(glm::vec3(0, 0, glm::length2(point)));
}
__global__ void move(glm::vec3 *out, glm::vec3 point) { *out = moved(point); }

int main() {
  HOLDS(glm::distance(result_of(move, glm::vec3(2, 4, 9)), glm::vec3(1, 2, 5)) < 1e-5f);
  HOLDS(glm::distance(moved({2, 4, 9}), glm::vec3(1, 2, 5)) < 1e-5f);
  return verdict();
}
