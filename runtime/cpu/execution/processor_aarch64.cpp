// processor.hpp for 64-bit Arm.
#include <elf.h>
#include <sys/auxv.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "runtime/cpu/execution/processor.hpp"

namespace cuferry::cpu {
namespace {

// A bit of Linux's hardware capabilities. The numbers stand here since older headers lack the later names.
struct Feature {
  std::string_view name;
  unsigned long word;
  unsigned bit;
};

constexpr std::array features{
    Feature{"crc", AT_HWCAP, 7},      Feature{"lse", AT_HWCAP, 8},        Feature{"fullfp16", AT_HWCAP, 10},
    Feature{"rdm", AT_HWCAP, 12},     Feature{"complxnum", AT_HWCAP, 14}, Feature{"rcpc", AT_HWCAP, 15},
    Feature{"sha3", AT_HWCAP, 17},    Feature{"dotprod", AT_HWCAP, 20},   Feature{"sve", AT_HWCAP, 22},
    Feature{"fp16fml", AT_HWCAP, 23}, Feature{"lse2", AT_HWCAP, 25},      Feature{"rcpc-immo", AT_HWCAP, 26},
    Feature{"sve2", AT_HWCAP2, 1},    Feature{"fptoint", AT_HWCAP2, 8},   Feature{"i8mm", AT_HWCAP2, 13},
    Feature{"bf16", AT_HWCAP2, 14},   Feature{"cssc", AT_HWCAP2, 34},     Feature{"mops", AT_HWCAP2, 43},
};

}  // namespace

const std::uint16_t elf_machine = EM_AARCH64;
const int trap_signal = SIGTRAP;
const char* const oldest_architecture = "armv8-a";

const char* own_architecture() { return uses_extensions() ? "armv8.2-a" : oldest_architecture; }

// The processor has no register with its name.
std::string processor_name() { return uses_extensions() ? "Armv8.2 or later" : "Armv8"; }

bool lacks_feature(std::string_view name) {
  const auto* feature = std::ranges::find(features, name, &Feature::name);
  return feature != features.end() && !(getauxval(feature->word) >> feature->bit & 1);
}

bool uses_extensions() {
  static const bool usable =
      std::ranges::none_of(std::array{"crc", "lse", "rdm", "dotprod", "fullfp16"}, lacks_feature);
  return usable;
}

// Most cores do nothing for `yield`.
void relax() { asm volatile("isb"); }

std::uintptr_t stack_pointer(const ucontext_t& context) { return context.uc_mcontext.sp; }

std::uint64_t enter_device_modes(bool flush_denormals) {
  constexpr std::uint64_t flush_to_zero = 1 << 24;
  std::uint64_t modes = 0;
  asm volatile("mrs %0, fpcr" : "=r"(modes));
  restore_modes(flush_denormals ? flush_to_zero : 0);
  return modes;
}

void restore_modes(std::uint64_t modes) { asm volatile("msr fpcr, %0" : : "r"(modes) : "memory"); }

}  // namespace cuferry::cpu
