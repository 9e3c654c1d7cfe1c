// nvcc: -lsimdjson
#include <simdjson.h>

#include "check.cuh"

int main() {
  const simdjson::padded_string text(std::string(R"({"x": [1, 2]})"));
  simdjson::dom::parser parser;
  HOLDS(int64_t(parser.parse(text)["x"].at(1)) == 2);
  return verdict();
}
