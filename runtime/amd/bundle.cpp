// Checks every offset of a module, since HIP trusts what it is given.
#include "runtime/amd/bundle.hpp"

#include <elf.h>

#include <cstring>

namespace cuferry::runtime {
namespace {

constexpr std::size_t most_parameter_bytes = 1 << 20;

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  expect_intact(offset <= bytes.size() && size <= bytes.size() - offset);
  return bytes.substr(offset, size);
}

template <class T>
T take(std::string_view& bytes) {
  T value;
  const std::string_view part = slice(bytes, 0, sizeof value);
  std::memcpy(&value, part.data(), part.size());
  bytes.remove_prefix(sizeof value);
  return value;
}

void check_code_object(std::string_view code) {
  expect_intact(has_magic(code, ELFMAG));
  std::string_view rest = code;
  const auto header = take<Elf64_Ehdr>(rest);
  expect_intact(header.e_machine == EM_AMDGPU && header.e_shentsize == sizeof(Elf64_Shdr));
  for (rest = slice(code, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)); !rest.empty();) {
    const auto section = take<Elf64_Shdr>(rest);
    if (section.sh_type != SHT_NOBITS) slice(code, section.sh_offset, section.sh_size);
  }
}

}  // namespace

ModuleDescription::ModuleDescription(std::string_view bytes) : bytes_(bytes) {
  if (!has_magic(bytes, amd::description_magic)) refuse_foreign(cudaErrorInvalidKernelImage, "a module from hipcc");
  const auto counts = take<amd::Description>(bytes);
  if (counts.version < amd::oldest_abi_version || counts.version > amd::abi_version)
    refuse_version(std::to_string(counts.version), std::to_string(amd::abi_version));
  slice(bytes, 0,
        counts.kernel_count * sizeof(amd::Kernel) + counts.variable_count * sizeof(amd::Variable) +
            counts.parameter_count * sizeof(amd::Parameter));
  for (const amd::Variable& variable : variables()) expect_intact(variable.name < bytes_.size());
  for (const amd::Kernel& kernel : kernels()) {
    expect_intact(kernel.name < bytes_.size() && kernel.parameter_bytes <= most_parameter_bytes);
    expect_intact(std::uint64_t{kernel.first_parameter} + kernel.parameter_count <= counts.parameter_count);
    for (const auto [offset, size] : parameters(kernel))
      expect_intact(std::uint64_t{offset} + size <= kernel.parameter_bytes);
  }
}

std::span<const amd::Kernel> ModuleDescription::kernels() const {
  return {reinterpret_cast<const amd::Kernel*>(&header() + 1), header().kernel_count};
}

std::span<const amd::Variable> ModuleDescription::variables() const {
  return {reinterpret_cast<const amd::Variable*>(std::to_address(kernels().end())), header().variable_count};
}

std::span<const amd::Parameter> ModuleDescription::parameters(const amd::Kernel& kernel) const {
  const auto* all = reinterpret_cast<const amd::Parameter*>(std::to_address(variables().end()));
  return {all + kernel.first_parameter, kernel.parameter_count};
}

Bundle::Bundle(const ImageSource& source) : stored_(source) {
  const std::string_view bytes = stored_.code();
  ir = stored_.ir();
  if (bytes.empty()) return;
  if (has_magic(bytes, ELFMAG)) refuse_foreign(cudaErrorNoKernelImageForDevice, "code from another compiler or target");

  std::string_view table = bytes.substr(std::strlen(amd::bundle_magic));
  const auto count = take<std::uint64_t>(table);
  expect_intact(count > 0);
  for (std::uint64_t i = 0; i < count; ++i) {
    const auto offset = take<std::uint64_t>(table);
    const std::string_view content = slice(bytes, offset, take<std::uint64_t>(table));
    const auto name_length = take<std::uint64_t>(table);
    const std::string_view name = slice(table, 0, name_length);
    table.remove_prefix(name_length);
    whole = bytes.substr(0, offset + content.size());
    if (i == 0) {
      description = ModuleDescription(content);
    } else if (name == amd::ir_entry) {
      ir = content;
    } else {
      expect_intact(name.starts_with(amd::code_object_prefix));
      check_code_object(content);
      code_objects.emplace(name.substr(std::strlen(amd::code_object_prefix)), content);
    }
  }
}

}  // namespace cuferry::runtime
