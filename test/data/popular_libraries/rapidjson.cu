// nvcc: -DRAPIDJSON_SSE42 -Xcompiler -msse4.2
// only: x86-64
#include <rapidjson/document.h>
#include <rapidjson/writer.h>

#include "check.cuh"

int main() {
  rapidjson::Document document;
  HOLDS(document.Parse(R"({"x":   0.1})")["x"].GetDouble() == 0.1);
  return verdict();
}
