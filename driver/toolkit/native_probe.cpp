#include "driver/toolkit/native_probe.hpp"

namespace cuferry::driver {

void answer_native_probe(Invocation& invocation, const Context& context) {
  const auto is_probe = [](const fs::path& input) { return input.filename() == "CMakeCUDACompilerABI.cu"; };
  if (context.toolchain.takes_cuda_architectures() || std::ranges::none_of(invocation.inputs, is_probe)) return;
  const std::string header = context.home.private_folder() / "native-probe.h";
  // The compiler of one target may be the nvcc of another, and then the first one's answer stands.
  if (contains(invocation.values("pre-include"), header)) return;
  const auto add = [&](OptionName name, const std::string& value) {
    invocation.arguments.push_back({name.option, value, {value}});
  };
  add("define-macro",
      "__CUFERRY_NATIVE_CAPABILITY=" + std::to_string(context.toolchain.capability_of(context.toolkit.architectures)));
  add("pre-include", header);
}

}  // namespace cuferry::driver
