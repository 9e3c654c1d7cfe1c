// Checks a module against this runtime and this processor.
#include <cpuid.h>
#include <immintrin.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

#include "runtime/cpu/execution/execution.hpp"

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

// The extensions that LLVM uses without being asked to by an intrinsic. Other names are not checked.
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

bool uses_avx512() {
  static const bool usable = [] {
    const char* setting = std::getenv("CUFERRY_CPU_AVX512");
    if (setting && std::string_view(setting) == "0") return false;
    constexpr std::array<std::string_view, 5> needed{"avx512f", "avx512dq", "avx512cd", "avx512bw", "avx512vl"};
    return std::ranges::all_of(
        needed, [](std::string_view name) { return is_present(*std::ranges::find(features, name, &Feature::name)); });
  }();
  return usable;
}

const char* own_architecture() {
  // Code for this level has variants for AVX-512 too.
  constexpr std::array<std::string_view, 8> needed{"avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe"};
  const auto has = [](std::string_view name) { return is_present(*std::ranges::find(features, name, &Feature::name)); };
  return std::ranges::all_of(needed, has) ? "x86-64-v3" : "x86-64-v2";
}

std::string why_unusable(const Module& module) {
  if (!is_readable(module.version)) {
    return "the device code has format version " + std::to_string(module.version) +
           ", and this runtime reads version " + std::to_string(abi_version) + ": rebuild it";
  }
  std::string missing;
  const std::string needed = std::string(",") + module.features + ",";
  for (const Feature& feature : features) {
    if (needed.find(std::string(",").append(feature.name) + ",") == std::string::npos || is_present(feature)) continue;
    missing.append(missing.empty() ? "" : ", ").append(feature.name);
  }
  if (missing.empty()) return {};
  return std::string("this processor is too old for device code built for ") + module.architecture + ": it lacks " +
         missing + ". Rebuild for the target cpu:native on this machine, or for cpu:x86-64-v2";
}

}  // namespace cuferry::cpu
