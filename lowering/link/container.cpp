// A container is a fixed header, then the options as JSON, then bitcode.
#include "lowering/link/container.hpp"

#include <llvm/Support/Endian.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/xxhash.h>

#include <cstring>

#include "lowering/diagnostics.hpp"

namespace cuferry::lowering {
namespace {

constexpr llvm::StringLiteral magic = "cuferryR";
constexpr llvm::StringLiteral nvidia_fatbin_magic = "\x50\xed\x55\xba";
constexpr unsigned format_version = 1;

struct Header {
  char magic[8];
  llvm::support::ulittle32_t version;
  llvm::support::ulittle32_t options_size;
  llvm::support::ulittle64_t body_size;
  // LLVM's bitcode reader can crash on damaged input, so it is never shown any.
  llvm::support::ulittle64_t body_hash;
};

template <class SomeOptions, class Visit>
void for_each_recorded(SomeOptions& options, Visit visit) {
  visit("platform", options.platform);
  visit("warp-size", options.warp_size);
  visit("mask-bits", options.mask_bits);
  visit("launch-bound", options.launch_bound);
  visit("ftz", options.precision.flush_denormals);
  visit("approximate-divide", options.precision.approximate_divide);
  visit("approximate-sqrt", options.precision.approximate_sqrt);
  visit("fast-math", options.precision.fast_math);
  visit("fmad", options.precision.contract);
  visit("debug", options.debug);
  visit("line-info", options.line_info);
  visit("sanitize-address", options.sanitize_address);
  visit("poison-memory", options.poison_memory);
}

[[noreturn]] void damaged(const std::string& origin) {
  throw Failure("the device code in '" + origin + "' is damaged; compile it again");
}

Options parse_options(llvm::StringRef text, const std::string& origin) {
  auto parsed = llvm::expectedToOptional(llvm::json::parse(text));
  if (!parsed) damaged(origin);
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper mapper(*parsed, root);
  Options options;
  for_each_recorded(options, [&](llvm::StringLiteral name, auto& field) {
    if (!mapper || !mapper.map(name, field)) damaged(origin);
  });
  return options;
}

}  // namespace

std::string pack_container(llvm::StringRef bitcode, const Options& options) {
  llvm::json::Object recorded;
  for_each_recorded(options, [&](llvm::StringRef name, const auto& field) { recorded[name] = field; });
  std::string body;
  llvm::raw_string_ostream(body) << llvm::json::Value(std::move(recorded));
  Header header{};
  std::memcpy(header.magic, magic.data(), sizeof header.magic);
  header.version = format_version;
  header.options_size = body.size();
  body += bitcode;
  header.body_size = body.size();
  header.body_hash = llvm::xxh3_64bits(body);
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) + body;
}

bool is_container(llvm::StringRef bytes) { return bytes.starts_with(magic); }

std::vector<Unit> unpack_containers(llvm::StringRef bytes, const std::string& origin) {
  std::vector<Unit> units;
  while (!(bytes = bytes.ltrim('\0')).empty()) {
    if (bytes.starts_with(nvidia_fatbin_magic)) {
      throw Failure("'" + origin + "' holds device code for NVIDIA GPUs; compile it again for this target");
    }
    Header header{};
    if (!is_container(bytes) || bytes.size() < sizeof header) damaged(origin);
    std::memcpy(&header, bytes.data(), sizeof header);
    if (header.version != format_version) {
      throw Failure("'" + origin + "' has device code of format version " + llvm::Twine(header.version) +
                    ", and this cuferry reads version " + llvm::Twine(format_version) + "; compile it again");
    }
    const llvm::StringRef body = bytes.substr(sizeof header, header.body_size);
    if (body.size() != header.body_size || llvm::xxh3_64bits(body) != header.body_hash) damaged(origin);
    units.push_back(
        {origin, parse_options(body.take_front(header.options_size), origin), body.substr(header.options_size)});
    bytes = bytes.substr(sizeof header + body.size());
  }
  return units;
}

}  // namespace cuferry::lowering
