// Reads and checks a stored module, whose format is in abi/amd_bundle.h.
#pragma once

#include <map>

#include "abi/amd_bundle.h"
#include "runtime/platform/stored_module.hpp"

namespace cuferry::runtime {

// A copy of a module's Description and of the tables after it. Every name and index in it has been checked.
class ModuleDescription {
 public:
  ModuleDescription() = default;
  explicit ModuleDescription(std::string_view bytes);

  const amd::Description& header() const { return *reinterpret_cast<const amd::Description*>(bytes_.data()); }
  std::span<const amd::Kernel> kernels() const;
  std::span<const amd::Variable> variables() const;
  std::span<const amd::Parameter> parameters(const amd::Kernel& kernel) const;
  const char* name(std::uint32_t offset) const { return bytes_.c_str() + offset; }

 private:
  std::string bytes_;
};

struct Bundle {
  // Throws Refusal.
  explicit Bundle(const ImageSource& source);
  Bundle(const Bundle&) = delete;

  std::string_view whole;  // empty if there is only IR, and then there is no description either
  std::string_view ir;
  ModuleDescription description;
  std::map<std::string, std::string_view> code_objects;  // by architecture; they live as long as this and the source

 private:
  StoredModule stored_;
};

}  // namespace cuferry::runtime
