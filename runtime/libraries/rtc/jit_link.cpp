// nvJitLink. It gathers inputs, and gives them to the compiler together.
#include <elf.h>
#include <nvJitLink.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <optional>
#include <utility>

#include "abi/amd_bundle.h"
#include "abi/portable_module.hpp"
#include "runtime/libraries/rtc/backend.hpp"

using cuferry::jit::Message;
using cuferry::rtc::are_all_given;
using cuferry::rtc::guarded;
using cuferry::rtc::Output;
namespace outcome = cuferry::jit::outcome;
namespace portable = cuferry::portable;

struct nvJitLink {
  Message request, reply;
  std::string errors, notes;
  bool has_architecture = false, has_lto = false;
  int input_count = 0;
  std::string whole_module;  // the last input, if that is machine code

  nvJitLinkResult fail(nvJitLinkResult result, std::string_view message) {
    errors += message;
    return result;
  }
};

namespace {

struct LinkOption {
  std::string_view name, for_nvcc;
};

// Those that change nothing here have no second name.
constexpr LinkOption link_options[] = {{"-ftz", "--ftz"},
                                       {"-prec-div", "--prec-div"},
                                       {"-prec-sqrt", "--prec-sqrt"},
                                       {"-fma", "--fmad"},
                                       {"-g", "--generate-line-info"},
                                       {"-lineinfo", "--generate-line-info"},
                                       {"-arch"},
                                       {"-lto"},
                                       {"-dlto"},
                                       {"-ptx"},
                                       {"-maxrregcount"},
                                       {"-time"},
                                       {"-verbose"},
                                       {"-O0"},
                                       {"-O1"},
                                       {"-O2"},
                                       {"-O3"},
                                       {"-kernels-used"},
                                       {"-variables-used"},
                                       {"-optimize-unused-variables"},
                                       {"-Xptxas"},
                                       {"-Xnvvm"},
                                       {"-split-compile"},
                                       {"-split-compile-extended"},
                                       {"-jump-table-density"},
                                       {"-no-cache"}};

nvJitLinkResult take_option(nvJitLink& link, const std::string& word) {
  const std::size_t equals = std::min(word.find('='), word.size());
  const std::string name = word.substr(0, equals), value = word.substr(std::min(equals + 1, word.size()));
  const LinkOption* option = std::ranges::find(link_options, name, &LinkOption::name);
  const bool is_switch =
      option != std::end(link_options) && option->for_nvcc.starts_with("--") && name != "-g" && name != "-lineinfo";
  const bool is_on = value == "1" || value == "true";
  if (option == std::end(link_options) || (is_switch && !is_on && value != "0" && value != "false"))
    return link.fail(NVJITLINK_ERROR_UNRECOGNIZED_OPTION, "unrecognized option: " + word + "\n");
  if (!option->for_nvcc.empty())
    link.request.add("option", std::string(option->for_nvcc) + (!is_switch ? "" : is_on ? "=true" : "=false"));
  if (name == "-arch") link.request.add("option", word);
  if (name == "-no-cache") link.request.add("no-cache", "yes");
  if (name == "-ptx") link.request.add("wants-ptx", "yes");
  link.has_architecture |= name == "-arch";
  link.has_lto |= name == "-lto" || name == "-dlto";
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult add_input(nvJitLink& link, nvJitLinkInputType type, std::string_view bytes, const std::string& name) {
  const bool is_known = (type > NVJITLINK_INPUT_NONE && type < NVJITLINK_INPUT_INDEX) || type == NVJITLINK_INPUT_ANY;
  if (!is_known) return link.fail(NVJITLINK_ERROR_INVALID_INPUT, "ERROR: " + name + " has a kind that is not taken\n");
  if (type == NVJITLINK_INPUT_LTOIR && !link.has_lto)
    return link.fail(NVJITLINK_ERROR_INVALID_INPUT, "ERROR: " + name + " is LTO IR, which needs -lto\n");
  const bool is_elf = bytes.starts_with(ELFMAG) && bytes.size() > sizeof(Elf64_Ehdr);
  const bool is_code =
      (is_elf && bytes[offsetof(Elf64_Ehdr, e_type)] == ET_DYN) || bytes.starts_with(cuferry::amd::bundle_magic);
  const bool is_binary = is_elf || is_code || bytes.starts_with(portable::container_magic) ||
                         bytes.starts_with("!<arch>\n") || bytes.starts_with("BC\xC0\xDE");
  if (!is_binary) {
    // A text's size may count its terminator.
    bytes = bytes.substr(0, bytes.find('\0'));
    if (bytes.find(".version") == bytes.npos && portable::version_of_text(bytes).empty() &&
        type != NVJITLINK_INPUT_PTX && type != NVJITLINK_INPUT_LTOIR) {
      return link.fail(type == NVJITLINK_INPUT_ANY ? NVJITLINK_ERROR_UNRECOGNIZED_INPUT : NVJITLINK_ERROR_INVALID_INPUT,
                       "ERROR: " + name + " is nothing that this toolkit's compilers write, and not PTX\n");
    }
    if (portable::version_of_text(bytes).empty()) {
      const Message reply =
          cuferry::rtc::ask(Message().add("action", "check").add("input-name", name).add("input", bytes));
      if (reply["outcome"] == outcome::unavailable) return link.fail(NVJITLINK_ERROR_INTERNAL, reply["log"]);
      if (reply["outcome"] != outcome::done)
        return link.fail(type == NVJITLINK_INPUT_LTOIR ? NVJITLINK_ERROR_NVVM_COMPILE : NVJITLINK_ERROR_PTX_COMPILE,
                         reply["log"]);
    }
  }
  ++link.input_count;
  // A module that carries IR may need others, which only the compiler can tell.
  link.whole_module = is_code && bytes.find(portable::container_magic) == bytes.npos ? bytes : "";
  link.request.add("input-name", name).add("input", bytes);
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult complete(nvJitLink& link) {
  if (link.input_count == 1 && !link.whole_module.empty() && link.request["wants-ptx"].empty()) {
    link.reply = Message().add("cubin", link.whole_module);
    return NVJITLINK_SUCCESS;
  }
  link.reply = cuferry::rtc::ask(Message(link.request).add("action", "link"));
  if (link.reply["outcome"] != outcome::done) {
    const bool is_option = link.reply["outcome"] == outcome::bad_option;
    return link.fail(is_option ? NVJITLINK_ERROR_UNRECOGNIZED_OPTION : NVJITLINK_ERROR_INTERNAL, link.reply["log"]);
  }
  link.notes += link.reply["log"];
  return NVJITLINK_SUCCESS;
}

// Nothing if the link has not made it.
std::optional<Output> output_of(const nvJitLink& link, std::string_view field) {
  if (field == "errors" || field == "notes") return Output{field == "errors" ? link.errors : link.notes, true};
  return link.reply[field].empty() ? std::nullopt : std::optional(Output{link.reply[field], field == "ptx"});
}

nvJitLinkResult get_size(nvJitLinkHandle link, std::string_view field, std::size_t* size) {
  const std::optional<Output> output = link && size ? output_of(*link, field) : std::nullopt;
  if (output) *size = output->size();
  return output ? NVJITLINK_SUCCESS : NVJITLINK_ERROR_INVALID_INPUT;
}

nvJitLinkResult get_bytes(nvJitLinkHandle link, std::string_view field, void* place) {
  const std::optional<Output> output = link && place ? output_of(*link, field) : std::nullopt;
  if (output) output->copy_to(place);
  return output ? NVJITLINK_SUCCESS : NVJITLINK_ERROR_INVALID_INPUT;
}

}  // namespace

// The handle is made even if an option is wrong, so that its log can be read.
nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle* handle, std::uint32_t count, const char** options) {
  if (!handle || !are_all_given(options, count)) return NVJITLINK_ERROR_INVALID_INPUT;
  return guarded(NVJITLINK_ERROR_INTERNAL, [&] {
    nvJitLink& link = *(*handle = new nvJitLink);
    for (std::uint32_t i = 0; i < count; ++i) {
      if (const nvJitLinkResult result = take_option(link, options[i])) return result;
    }
    return link.has_architecture ? NVJITLINK_SUCCESS
                                 : link.fail(NVJITLINK_ERROR_MISSING_ARCH, "-arch=sm_N is missing\n");
  });
}

nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle* handle) {
  if (!handle || !*handle) return NVJITLINK_ERROR_INVALID_INPUT;
  delete std::exchange(*handle, nullptr);
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle link, nvJitLinkInputType type, const void* data, std::size_t size,
                                 const char* name) {
  if (!link || !data || size == 0) return NVJITLINK_ERROR_INVALID_INPUT;
  return guarded(NVJITLINK_ERROR_INTERNAL, [&] {
    return add_input(*link, type, {static_cast<const char*>(data), size},
                     name && *name ? name : "the module in memory");
  });
}

nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle link, nvJitLinkInputType type, const char* path) {
  if (!link || !path) return NVJITLINK_ERROR_INVALID_INPUT;
  return guarded(NVJITLINK_ERROR_INTERNAL, [&] {
    const auto close = [](std::FILE* file) { std::fclose(file); };
    const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path, "rbe"));
    std::string bytes;
    std::array<char, 4096> piece;
    while (file && !std::feof(file.get()) && !std::ferror(file.get()))
      bytes.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
    if (!file || std::ferror(file.get()))
      return link->fail(NVJITLINK_ERROR_INVALID_INPUT, "ERROR: cannot read " + std::string(path) + "\n");
    return add_input(*link, type, bytes, path);
  });
}

nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle link) {
  return link ? guarded(NVJITLINK_ERROR_INTERNAL, [&] { return complete(*link); }) : NVJITLINK_ERROR_INVALID_INPUT;
}

nvJitLinkResult nvJitLinkGetLinkedCubinSize(nvJitLinkHandle link, std::size_t* size) {
  return get_size(link, "cubin", size);
}
nvJitLinkResult nvJitLinkGetLinkedCubin(nvJitLinkHandle link, void* cubin) { return get_bytes(link, "cubin", cubin); }
nvJitLinkResult nvJitLinkGetLinkedPtxSize(nvJitLinkHandle link, std::size_t* size) {
  return get_size(link, "ptx", size);
}
nvJitLinkResult nvJitLinkGetLinkedPtx(nvJitLinkHandle link, char* ptx) { return get_bytes(link, "ptx", ptx); }
nvJitLinkResult nvJitLinkGetErrorLogSize(nvJitLinkHandle link, std::size_t* size) {
  return get_size(link, "errors", size);
}
nvJitLinkResult nvJitLinkGetErrorLog(nvJitLinkHandle link, char* log) { return get_bytes(link, "errors", log); }
nvJitLinkResult nvJitLinkGetInfoLogSize(nvJitLinkHandle link, std::size_t* size) {
  return get_size(link, "notes", size);
}
nvJitLinkResult nvJitLinkGetInfoLog(nvJitLinkHandle link, char* log) { return get_bytes(link, "notes", log); }

nvJitLinkResult nvJitLinkVersion(unsigned* major, unsigned* minor) {
  if (!major || !minor) return NVJITLINK_ERROR_INVALID_INPUT;
  *major = cuferry::rtc::major_version;
  *minor = cuferry::rtc::minor_version;
  return NVJITLINK_SUCCESS;
}
