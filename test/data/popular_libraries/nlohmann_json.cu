// nvcc:
#include <nlohmann/json.hpp>

#include "check.cuh"

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(int2, x, y)

int main() {
  HOLDS(nlohmann::json::parse(R"({"x": 1, "y": 2})").get<int2>().y == 2);
  HOLDS(nlohmann::json({1, 2.5}).dump() == "[1,2.5]");
  return verdict();
}
