// Fuzzes the runtime's checks of CPU modules and AMD bundles, in both their forms, and reads all that they let through.
#include <numeric>

#include "runtime/amd/bundle.hpp"
#include "runtime/cpu/module_file.hpp"
#include "runtime/platform/stored_module.hpp"
#include "test/fuzz/fuzzer.hpp"

const char cuferry::runtime::platform_name[] = "fuzzed";

namespace cuferry::fuzz {
namespace {

volatile std::size_t sink;

void read_all(std::string_view bytes) { sink = std::accumulate(bytes.begin(), bytes.end(), std::size_t{0}); }

void try_cpu_module(const runtime::ImageSource& source) try {
  const runtime::ModuleFile file(source);
  read_all(file.bytes());
  read_all(file.ir());
} catch (const runtime::Refusal&) {
  return;
}

void try_bundle(const runtime::ImageSource& source) try {
  const runtime::Bundle bundle(source);
  read_all(bundle.ir);
  if (bundle.whole.empty()) return;
  for (const auto& [architecture, code] : bundle.code_objects) read_all(code);
  for (const auto& variable : bundle.description.variables()) read_all(bundle.description.name(variable.name));
  for (const auto& kernel : bundle.description.kernels()) {
    read_all(bundle.description.name(kernel.name));
    for (const auto [offset, size] : bundle.description.parameters(kernel)) check(offset + size >= offset);
  }
} catch (const runtime::Refusal&) {
  return;
}

}  // namespace

void try_input(std::string_view input) {
  const runtime::ImageSource source{input.data(), input.size(), "the input"};
  try_cpu_module(source);
  try_bundle(source);
}

}  // namespace cuferry::fuzz
