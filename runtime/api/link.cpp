// The driver API's linker. It gathers inputs, and gives them to the compiler together.
#include <elf.h>

#include "abi/portable_module.hpp"
#include "runtime/api/allocations.hpp"
#include "runtime/api/jit_options.hpp"
#include "runtime/api/module.hpp"
#include "runtime/platform/compiler.hpp"

namespace cuferry::runtime {
namespace {

struct Link final : Resource {
  using Handle = CUlinkState;
  static constexpr cudaError_t bad_handle = cudaErrorInvalidResourceHandle;

  explicit Link(JitOptions given) : options(std::move(given)) {}

  JitOptions options;
  jit::Message request;
  int module_count = 0;  // archives aside, since programs add cudadevrt as a habit
  bool has_archive_code = false;
  std::string machine_code;  // of the last module, if it has any
  std::string image;
};

jit::Message ask_or_fail(JitOptions& options, const jit::Message& request) {
  const auto ask = [&] {
    const Unlocked unlocked;
    return ask_compiler(platform_name, request);
  };
  jit::Message reply = ask();
  const std::string_view outcome = reply["outcome"];
  if (outcome == jit::outcome::done) return reply;
  options.report(reply["log"]);
  require(outcome != jit::outcome::unavailable, cudaErrorJitCompilerNotFound);
  require(outcome != jit::outcome::bad_option, cudaErrorNoKernelImageForDevice);
  fail(request["action"] == "link" ? cudaErrorInvalidSource : cudaErrorInvalidPtx);
}

void add_input(Link& link, CUjitInputType type, std::string bytes, const std::string& name) {
  require(static_cast<unsigned>(type) < CU_JIT_NUM_INPUT_TYPES);
  if (type == CU_JIT_INPUT_OBJECT || type == CU_JIT_INPUT_LIBRARY) {
    if (!bytes.starts_with(type == CU_JIT_INPUT_OBJECT ? ELFMAG : "!<arch>\n")) {
      link.options.report(name + (type == CU_JIT_INPUT_OBJECT ? " is not an object\n" : " is not an archive\n"));
      fail(cudaErrorInvalidKernelImage);
    }
    link.has_archive_code |= bytes.find(portable::container_magic) != std::string::npos;
  } else {
    const bool is_text = type != CU_JIT_INPUT_NVVM && bytes.find(".version") < bytes.find('\0');
    const bool is_binary = bytes.find('\0') < bytes.find_last_not_of('\0') && !is_text;
    // A text's size may count its terminator.
    if (!is_binary) bytes.resize(std::min(bytes.find('\0'), bytes.size()));
    const bool is_foreign_ir = type == CU_JIT_INPUT_NVVM
                                   ? !bytes.starts_with(portable::container_magic)
                                   : type == CU_JIT_INPUT_PTX && !is_binary && portable::version_of_text(bytes).empty();
    if (is_foreign_ir)
      ask_or_fail(link.options, jit::Message().add("action", "check").add("input-name", name).add("input", bytes));
    link.machine_code =
        is_foreign_ir ? "" : platform().machine_code(link.options.source(bytes.data(), bytes.size(), name));
    ++link.module_count;
  }
  link.request.add("input-name", name).add("input", bytes);
}

std::string linked_image(Link& link) {
  require(!link.request.all("input-name").empty());
  // It may have no IR, and needs no compiler.
  if (link.module_count == 1 && !link.has_archive_code && !link.machine_code.empty()) return link.machine_code;
  jit::Message request = link.request;
  request.add("action", "link").add("option", "--gpu-architecture=" + platform().architecture(link.context->ordinal));
  for (const std::string& flag : link.options.flags()) request.add("option", flag);
  const jit::Message reply = ask_or_fail(link.options, request);
  link.options.note(reply["log"]);
  return std::string(reply["cubin"]);
}

}  // namespace

void api::cuLinkCreate(unsigned count, CUjit_option* options, void** values, CUlinkState* state) {
  require(state != nullptr);
  const auto link = std::make_shared<Link>(JitOptions(count, options, values));
  link->context = healthy_context().shared_from_this();
  link->options.with_logs([] {});
  *state = publish(link);
}

// An input's own options only tune NVIDIA's compiler.
void api::cuLinkAddData(CUlinkState state, CUjitInputType type, void* data, std::size_t size, const char* name,
                        unsigned, CUjit_option*, void**) {
  require(size > 0 && is_addressable(data, size));
  const auto link = find<Link>(state);
  link->options.with_logs([&] {
    add_input(*link, type, {static_cast<const char*>(data), size}, name && *name ? name : "the module in memory");
  });
}

void api::cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path, unsigned, CUjit_option*, void**) {
  const auto link = find<Link>(state);
  link->options.with_logs([&] { add_input(*link, type, read_module_file(&given(path)), path); });
}

void api::cuLinkComplete(CUlinkState state, void** image, std::size_t* size) {
  require(image != nullptr);
  const auto link = find<Link>(state);
  link->options.with_logs([&] { link->image = linked_image(*link); });
  *image = link->image.data();
  if (size) *size = link->image.size();
}

void api::cuLinkDestroy(CUlinkState state) { withdraw(*find<Link>(state)); }

}  // namespace cuferry::runtime
