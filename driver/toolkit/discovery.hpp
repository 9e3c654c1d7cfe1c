// What this machine has for a target: its SDK, its compiler and its devices.
#pragma once

#include "driver/config/toolkit.hpp"

namespace cuferry::driver {

/// env.sh keeps the user's own value of a variable that it overwrites under this prefix.
inline const std::string saved_variable_prefix = "CUFERRY_SAVED_";

/// Throws if this cuferry was built without LLVM, and so without `tool`.
void require_llvm_tool(const Home& home, const std::string& tool, const std::string& purpose);

/// Finds the SDK and asks it what it can do. The toolkit has no root yet. Throws with the remedy.
Toolkit describe_toolkit(const Home& home, const Toolchain& toolchain);

/// Throws with the remedy.
std::string find_compiler(const Toolchain& toolchain, const Variables& variables);

/// One of its files that is present, or else its usual one.
std::string find_component(const Toolchain::Component& component, const Variables& variables);

bool hardware_is_present(const Toolchain& toolchain);

struct Device {
  std::string description;
  std::string architecture;
};

/// The devices that the toolchain's query prints.
std::vector<Device> find_devices(const Toolchain& toolchain, const Variables& variables);
Words architectures_of(const std::vector<Device>& devices);

}  // namespace cuferry::driver
