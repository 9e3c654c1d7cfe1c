// Tells the forms of a module apart, and words the refusals.
#include "runtime/platform/stored_module.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>

#include "abi/amd_bundle.h"
#include "abi/portable_module.hpp"
#include "runtime/platform/compiler.hpp"

namespace cuferry::runtime {
namespace {

constexpr std::string_view nvidia_fatbin_magic = "\x50\xED\x55\xBA";

}  // namespace

void expect_intact(bool condition) {
  if (!condition) throw Refusal{cudaErrorInvalidKernelImage, "is damaged or cut short; build it again"};
}

void refuse_foreign(cudaError_t code, const std::string& kind) {
  throw Refusal{code, "is " + kind + ", which the " + platform_name +
                          " target cannot run; compile its source with this toolkit's nvcc"};
}

void refuse_version(std::string_view found, std::string_view wanted) {
  throw Refusal{cudaErrorUnsupportedPtxVersion, "has format version " + std::string(found) +
                                                    ", and this runtime reads version " + std::string(wanted) +
                                                    "; build the module and the program with the same cuferry"};
}

void refuse(const ImageSource& source, const Refusal& refusal) {
  const std::string message = source.origin + " " + refusal.reason;
  if (!source.errors) fail(refusal.code, message);
  *source.errors += message + "\n";
  fail(refusal.code);
}

bool has_magic(std::string_view bytes, std::string_view magic) {
  return bytes.size() >= magic.size() && std::ranges::mismatch(magic, bytes).in1 == magic.end();
}

bool StoredModule::take_binary(std::string_view bytes, bool is_size_known) {
  if (has_magic(bytes, nvidia_fatbin_magic))
    refuse_foreign(cudaErrorNoKernelImageForDevice, "a fat binary for NVIDIA GPUs");
  if (has_magic(bytes, ELFMAG) || has_magic(bytes, amd::bundle_magic)) {
    code_ = bytes;
    return true;
  }
  if (!has_magic(bytes, portable::container_magic)) return false;
  portable::ContainerHeader header{};
  expect_intact(bytes.size() >= sizeof header);
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.version > portable::container_version)
    refuse_version(std::to_string(header.version), std::to_string(portable::container_version));
  expect_intact(header.body_size <= bytes.size() - sizeof header);
  ir_ = is_size_known ? bytes : bytes.substr(0, sizeof header + header.body_size);
  return true;
}

StoredModule::StoredModule(const ImageSource& source) {
  if (take_binary({source.data, source.size.value_or(largest_module)}, source.size.has_value())) return;
  // A text's size may count its terminator.
  const std::string_view text(source.data, source.size ? strnlen(source.data, *source.size) : std::strlen(source.data));
  const std::string_view version = portable::version_of_text(text);
  if (version.empty()) {
    if (text.find(".version") == text.npos) throw Refusal{cudaErrorInvalidKernelImage, "is not a module, and not PTX"};
    ir_ = text;
    return;
  }
  if (version != "1" && version != portable::text_version)
    refuse_version(version.substr(0, 16), portable::text_version);
  decoded_ = portable::module_in_text(text).value_or("");
  expect_intact(take_binary(decoded_, true));
}

std::string compile_ir(std::string_view ir, const ImageSource& source, const std::string& architecture,
                       const std::string& reason) {
  jit::Message request;
  request.add("action", "link").add("option", "--gpu-architecture=" + architecture);
  const jit::Message reply = ask_compiler(platform_name, request.add("input-name", source.origin).add("input", ir));
  if (reply["outcome"] == jit::outcome::done) {
    if (source.notes) *source.notes += reply["log"];
    return std::string(reply["cubin"]);
  }
  const std::string log(reply["log"].substr(0, reply["log"].find_last_not_of('\n') + 1));
  if (!reason.empty())
    throw Refusal{cudaErrorNoKernelImageForDevice, reason + ". Its IR could not be compiled:\n" + log};
  throw Refusal{reply["outcome"] == jit::outcome::unavailable ? cudaErrorJitCompilerNotFound : cudaErrorInvalidPtx,
                "could not be compiled:\n" + log};
}

}  // namespace cuferry::runtime
