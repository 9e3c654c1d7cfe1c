// Writes the formats of abi/amd_bundle.h.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "abi/amd_bundle.h"

namespace cuferry::lowering::amd {

namespace abi = cuferry::amd;

// The `name` in the records, and a kernel's place among the parameters, are filled in when they are written.
struct Kernel {
  std::string name;
  abi::Kernel record{};
  std::vector<abi::Parameter> parameters;
};

struct Variable {
  std::string name;
  abi::Variable record{};
};

struct Contents {
  unsigned warp_size = 0;
  std::uint32_t needs = 0;
  std::vector<Kernel> kernels;
  std::vector<Variable> variables;
};

std::string describe(const Contents& contents);

struct CodeObject {
  std::string architecture;
  std::string bytes;
};

// `ir` may be empty.
std::string bundle(const std::string& description, const std::vector<CodeObject>& objects, const std::string& ir);

}  // namespace cuferry::lowering::amd
