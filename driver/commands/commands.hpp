// The commands of cuferry. Each takes the words after its name and returns the exit status.
#pragma once

#include "driver/config/toolkit.hpp"
#include "driver/plan/pass_command.hpp"

namespace cuferry::driver {

int targets_command(const Home& home, Words words);
int doctor_command(const Home& home, Words words);
int explain_command(const Home& home, Words words);
int options_command(const Home& home, Words words);
int compile_commands_command(const Home& home, Words words);
int version_command(const Home& home, Words words);
int check_command(const Home& home, Words words);
int profile_command(const Home& home, Words words);
int run_command(const Home& home, Words words);
int env_command(const Home& home, Words words);

/// What a toolkit's bin/nvcc runs. The first word is the toolkit's root.
int nvcc_command(const Home& home, Words words);
/// The toolkit's other tools, which are called in the same way.
int bin2c_command(const Home& home, Words words);
int nvidia_smi_command(const Home& home, Words words);
int device_query_command(const Home& home, Words words);
/// The small jobs that plans give to the driver itself.
int step_command(const Home& home, Words words);
int run_pass(const Home& home, const PassCommand& pass);
/// Answers the message on the standard input.
void serve_jit_request(const Home& home, const std::string& toolkit_root);
/// Becomes the device pass that `target` has for nvcc's `arguments`.
[[noreturn]] void write_device_ir(const Home& home, const std::string& target, const std::string& output,
                                  const Words& arguments);

/// Removes --json from `words`, and says whether it was there.
inline bool take_json_flag(Words& words) { return std::erase(words, "--json") > 0; }

}  // namespace cuferry::driver
