// nvcc: -lyaml-cpp
#include <yaml-cpp/yaml.h>

#include "check.cuh"

int main() {
  HOLDS(YAML::Load("sizes: [1, 2.5]")["sizes"][1].as<float>() == 2.5f);
  return verdict();
}
