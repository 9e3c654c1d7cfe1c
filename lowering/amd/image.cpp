// Records are written as the bytes of the runtime's own structs.
#include "lowering/amd/image.hpp"

#include <cstring>
#include <type_traits>

#include "abi/offload_bundle.hpp"

namespace cuferry::lowering::amd {
namespace {

template <class Record>
void put(std::string& bytes, const Record& record) {
  static_assert(std::has_unique_object_representations_v<Record>, "padding would differ from run to run");
  bytes.append(reinterpret_cast<const char*>(&record), sizeof record);
}

}  // namespace

std::string describe(const Contents& contents) {
  abi::Description header{.version = abi::abi_version,
                          .warp_size = contents.warp_size,
                          .needs = contents.needs,
                          .kernel_count = static_cast<std::uint32_t>(contents.kernels.size()),
                          .variable_count = static_cast<std::uint32_t>(contents.variables.size())};
  std::memcpy(header.magic, abi::description_magic, sizeof header.magic);
  for (const Kernel& kernel : contents.kernels) header.parameter_count += kernel.parameters.size();
  const std::size_t first_name = sizeof header + header.kernel_count * sizeof(abi::Kernel) +
                                 header.variable_count * sizeof(abi::Variable) +
                                 header.parameter_count * sizeof(abi::Parameter);
  std::string records, parameters, names;
  const auto put_named = [&](auto record, const std::string& name) {
    record.name = first_name + names.size();
    names.append(name).push_back('\0');
    put(records, record);
  };
  put(records, header);
  for (const Kernel& kernel : contents.kernels) {
    abi::Kernel record = kernel.record;
    record.first_parameter = parameters.size() / sizeof(abi::Parameter);
    record.parameter_count = kernel.parameters.size();
    for (const abi::Parameter& parameter : kernel.parameters) put(parameters, parameter);
    put_named(record, kernel.name);
  }
  for (const Variable& variable : contents.variables) put_named(variable.record, variable.name);
  return records + parameters + names;
}

std::string bundle(const std::string& description, const std::vector<CodeObject>& objects, const std::string& ir) {
  abi::BundleEntries entries{{abi::description_entry, description}};
  for (const CodeObject& object : objects)
    entries.emplace_back(abi::code_object_prefix + object.architecture, object.bytes);
  if (!ir.empty()) entries.emplace_back(abi::ir_entry, ir);
  constexpr std::uint64_t cache_line = 64;
  return abi::offload_bundle(entries, cache_line);
}

}  // namespace cuferry::lowering::amd
