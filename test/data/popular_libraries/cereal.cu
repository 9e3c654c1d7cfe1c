// nvcc:
#include <cereal/archives/binary.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "check.cuh"

template <class Archive> void serialize(Archive &archive, float2 &point) { archive(point.x, point.y); }

int main() {
  std::stringstream stream;
  std::vector<float2> sent{{1, 2}}, received;
  cereal::BinaryOutputArchive{stream}(sent);
  cereal::BinaryInputArchive{stream}(received);
  HOLDS(received.at(0).y == 2);
  return verdict();
}
