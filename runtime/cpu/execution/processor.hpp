// All that the runtime knows of the processor. Each kind has a file, of which the build takes one.
#pragma once

#include <ucontext.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace cuferry::cpu {

extern const std::uint16_t elf_machine;

// What a trap instruction raises.
extern const int trap_signal;

// The architecture of target cpu that every processor of this kind runs.
extern const char* const oldest_architecture;

// The best architecture of target cpu for this processor. Its code has variants for the extensions too.
const char* own_architecture();

std::string processor_name();

// `name` is LLVM's. Only the features that LLVM uses without being asked to by an intrinsic can be lacking.
bool lacks_feature(std::string_view name);

// Whether variants with trait_extended are to run.
bool uses_extensions();

// Tells the core that this thread only waits.
void relax();

std::uintptr_t stack_pointer(const ucontext_t& context);

// Rounds to nearest and raises no exception from now on. Returns the modes from before.
std::uint64_t enter_device_modes(bool flush_denormals);
void restore_modes(std::uint64_t modes);

}  // namespace cuferry::cpu
