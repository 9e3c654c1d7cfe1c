// processor.hpp for x86-64.
#include <cpuid.h>
#include <elf.h>
#include <immintrin.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>

#include "runtime/cpu/execution/processor.hpp"

namespace cuferry::cpu {
namespace {

enum Register { eax, ebx, ecx, edx };

// The register state that the operating system must save, as bits of XCR0.
constexpr unsigned ymm_state = 0x06;
constexpr unsigned zmm_state = 0xe6;

struct Feature {
  std::string_view name;
  unsigned leaf;
  unsigned subleaf;
  Register where;
  unsigned bit;
  unsigned state = 0;
};

constexpr std::array features{
    Feature{"ssse3", 1, 0, ecx, 9},
    Feature{"cx16", 1, 0, ecx, 13},
    Feature{"sse4.1", 1, 0, ecx, 19},
    Feature{"sse4.2", 1, 0, ecx, 20},
    Feature{"movbe", 1, 0, ecx, 22},
    Feature{"popcnt", 1, 0, ecx, 23},
    Feature{"fma", 1, 0, ecx, 12, ymm_state},
    Feature{"avx", 1, 0, ecx, 28, ymm_state},
    Feature{"f16c", 1, 0, ecx, 29, ymm_state},
    Feature{"bmi", 7, 0, ebx, 3},
    Feature{"avx2", 7, 0, ebx, 5, ymm_state},
    Feature{"bmi2", 7, 0, ebx, 8},
    Feature{"avx512f", 7, 0, ebx, 16, zmm_state},
    Feature{"avx512dq", 7, 0, ebx, 17, zmm_state},
    Feature{"avx512ifma", 7, 0, ebx, 21, zmm_state},
    Feature{"avx512cd", 7, 0, ebx, 28, zmm_state},
    Feature{"avx512bw", 7, 0, ebx, 30, zmm_state},
    Feature{"avx512vl", 7, 0, ebx, 31, zmm_state},
    Feature{"avx512vbmi", 7, 0, ecx, 1, zmm_state},
    Feature{"avx512vbmi2", 7, 0, ecx, 6, zmm_state},
    Feature{"gfni", 7, 0, ecx, 8},
    Feature{"avx512vnni", 7, 0, ecx, 11, zmm_state},
    Feature{"avx512bitalg", 7, 0, ecx, 12, zmm_state},
    Feature{"avx512vpopcntdq", 7, 0, ecx, 14, zmm_state},
    Feature{"avx512fp16", 7, 0, edx, 23, zmm_state},
    Feature{"avxvnni", 7, 1, eax, 4, ymm_state},
    Feature{"avx512bf16", 7, 1, eax, 5, zmm_state},
    Feature{"lzcnt", 0x80000001, 0, ecx, 5},
    Feature{"sse4a", 0x80000001, 0, ecx, 6},
    Feature{"xop", 0x80000001, 0, ecx, 11, ymm_state},
    Feature{"fma4", 0x80000001, 0, ecx, 16, ymm_state},
};

bool cpuid_bit(unsigned leaf, unsigned subleaf, Register where, unsigned bit) {
  std::array<unsigned, 4> values{};
  return __get_cpuid_count(leaf, subleaf, &values[eax], &values[ebx], &values[ecx], &values[edx]) &&
         (values[where] >> bit & 1);
}

[[gnu::target("xsave")]] unsigned saved_state() {
  constexpr unsigned osxsave = 27;
  return cpuid_bit(1, 0, ecx, osxsave) ? _xgetbv(0) : 0;
}

bool is_present(const Feature& feature) {
  return cpuid_bit(feature.leaf, feature.subleaf, feature.where, feature.bit) &&
         (!feature.state || (saved_state() & feature.state) == feature.state);
}

}  // namespace

const std::uint16_t elf_machine = EM_X86_64;
const int trap_signal = SIGILL;
const char* const oldest_architecture = "x86-64-v2";

const char* own_architecture() {
  constexpr std::array needed{"avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe"};
  return std::ranges::any_of(needed, lacks_feature) ? oldest_architecture : "x86-64-v3";
}

std::string processor_name() {
  constexpr unsigned first_brand_leaf = 0x80000002;
  unsigned words[13] = {};
  for (unsigned i = 0; i < 3; ++i)
    __get_cpuid(first_brand_leaf + i, &words[4 * i], &words[4 * i + 1], &words[4 * i + 2], &words[4 * i + 3]);
  std::string name = reinterpret_cast<const char*>(words);
  name.erase(name.find_last_not_of(' ') + 1);
  return name.erase(0, name.find_first_not_of(' '));
}

bool lacks_feature(std::string_view name) {
  const auto* feature = std::ranges::find(features, name, &Feature::name);
  return feature != features.end() && !is_present(*feature);
}

bool uses_extensions() {
  static const bool usable = [] {
    const char* setting = std::getenv("CUFERRY_CPU_AVX512");
    if (setting && std::string_view(setting) == "0") return false;
    return std::ranges::none_of(std::array{"avx512f", "avx512dq", "avx512cd", "avx512bw", "avx512vl"}, lacks_feature);
  }();
  return usable;
}

void relax() { _mm_pause(); }

std::uintptr_t stack_pointer(const ucontext_t& context) { return context.uc_mcontext.gregs[REG_RSP]; }

std::uint64_t enter_device_modes(bool flush_denormals) {
  const unsigned modes = _mm_getcsr();
  _mm_setcsr(_MM_MASK_MASK | (flush_denormals ? _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON : 0));
  return modes;
}

void restore_modes(std::uint64_t modes) { _mm_setcsr(modes); }

}  // namespace cuferry::cpu
