// Decodes the text form of a module, and words the refusals.
#include "runtime/platform/stored_module.hpp"

#include <cstring>

namespace cuferry::runtime {
namespace {

constexpr std::string_view text_heading = "// cuferry module ";
constexpr std::string_view text_version = "1";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view nvidia_fatbin_magic = "\x50\xED\x55\xBA";

std::string decode_base64(std::string_view text) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<int, 256> values;
  values.fill(-1);
  for (int i = 0; i < 64; ++i) values[digits[i]] = i;

  std::string bytes;
  unsigned pending = 0, bits = 0;
  for (const unsigned char c : text) {
    if (c == '=' || c <= ' ') continue;
    expect_intact(values[c] >= 0);
    pending = pending << 6 | values[c];
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    bytes += static_cast<char>(pending >> bits);
  }
  return bytes;
}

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

std::string decode_module_text(const ImageSource& source) {
  std::string_view text(source.data, source.size ? *source.size : std::strlen(source.data));
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  if (text.starts_with(nvidia_fatbin_magic))
    refuse_foreign(cudaErrorNoKernelImageForDevice, "a fat binary for NVIDIA GPUs");
  if (text.starts_with("__CLANG_OFFLOAD_BUNDLE__"))
    refuse_foreign(cudaErrorNoKernelImageForDevice, "code for AMD GPUs");
  if (!text.starts_with(text_heading)) {
    if (text.find(".version") != text.npos) refuse_foreign(cudaErrorInvalidPtx, "PTX from another compiler");
    throw Refusal{cudaErrorInvalidKernelImage,
                  "is not a module; if it is relocatable device code, link it first with nvcc -dlink"};
  }
  text.remove_prefix(text_heading.size());
  const std::string_view version = text.substr(0, text.find_first_of("\r\n"));
  if (version != text_version) refuse_version(version.substr(0, 16), text_version);
  return decode_base64(text.substr(version.size()));
}

}  // namespace cuferry::runtime
