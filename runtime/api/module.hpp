// A loaded module and its kernels.
#pragma once

#include "runtime/api/context.hpp"

namespace cuferry::runtime {

struct Module;
struct References;

// What the driver's first launch calls set, one call at a time.
struct PendingLaunch {
  dim3 block;
  std::size_t shared_bytes = 0;
  std::vector<char> parameters;
  std::size_t parameter_bytes = 0;
};

struct Function final : Resource {
  using Handle = CUfunction;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidResourceHandle;

  std::shared_ptr<const Kernel> kernel;
  std::weak_ptr<Module> module;
  cudaFuncAttributes attributes{};
  std::shared_ptr<References> references;  // its module's
  PendingLaunch pending;
};

struct Module final : Resource, std::enable_shared_from_this<Module> {
  using Handle = CUmodule;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidResourceHandle;

  explicit Module(std::shared_ptr<const Image> image);
  ~Module() override;

  // Null if there is none.
  std::shared_ptr<Function> find_function(const std::string& name);
  const Variable* find_variable(const std::string& name) const;

  std::shared_ptr<const Image> image;
  std::unordered_map<std::string, Variable> variables;
  std::unordered_map<std::string, std::shared_ptr<Function>> functions;
  std::size_t constant_bytes = 0;
  std::shared_ptr<References> references;
};

// Blocks. See Platform::load.
std::shared_ptr<Module> load_module(const ImageSource& source, std::shared_ptr<Session> session);

// The image inside what the compiler passes for a fat binary, or the argument if it is not such a wrapper.
const char* unwrap_image(const void* data);

std::string read_module_file(const char* path);

}  // namespace cuferry::runtime
