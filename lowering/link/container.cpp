// A container is a fixed header, then the options as JSON, then compressed bitcode.
#include "lowering/link/container.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/xxhash.h>

#include <cstring>

#include "abi/portable_module.hpp"
#include "lowering/diagnostics.hpp"

namespace cuferry::lowering {
namespace {

using Header = portable::ContainerHeader;
namespace zlib = llvm::compression::zlib;

constexpr llvm::StringLiteral nvidia_fatbin_magic = "\x50\xed\x55\xba";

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

Unit parse_body(llvm::StringRef body, const Header& header, const std::string& origin) {
  auto parsed = llvm::expectedToOptional(llvm::json::parse(body.take_front(header.options_size)));
  if (!parsed) damaged(origin);
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper mapper(*parsed, root);
  Unit unit{origin, {}, body.substr(header.options_size)};
  const auto read = [&](llvm::StringLiteral name, auto& field) {
    if (!mapper || !mapper.map(name, field)) damaged(origin);
  };
  for_each_recorded(unit.options, read);
  if (header.version == 1) return unit;
  std::uint64_t recorded_size = 0;
  read("relocatable", unit.is_relocatable);
  read("size", recorded_size);
  // zlib shrinks nothing by more than this.
  constexpr std::size_t best_ratio = 1032;
  if (recorded_size / best_ratio > unit.bitcode.size()) damaged(origin);
  std::size_t size = recorded_size;
  std::string bitcode(size, '\0');
  auto* bytes = reinterpret_cast<std::uint8_t*>(bitcode.data());
  if (llvm::errorToBool(zlib::decompress(llvm::arrayRefFromStringRef(unit.bitcode), bytes, size))) damaged(origin);
  unit.storage = std::make_shared<const std::string>(std::move(bitcode));
  unit.bitcode = *unit.storage;
  return unit;
}

}  // namespace

std::string pack_container(const Unit& unit) {
  llvm::json::Object recorded{{"relocatable", unit.is_relocatable}, {"size", unit.bitcode.size()}};
  for_each_recorded(unit.options, [&](llvm::StringRef name, const auto& field) { recorded[name] = field; });
  std::string body;
  llvm::raw_string_ostream(body) << llvm::json::Value(std::move(recorded));
  Header header{.version = portable::container_version, .options_size = static_cast<std::uint32_t>(body.size())};
  portable::container_magic.copy(header.magic, sizeof header.magic);
  llvm::SmallVector<std::uint8_t, 0> compressed;
  zlib::compress(llvm::arrayRefFromStringRef(unit.bitcode), compressed, zlib::BestSpeedCompression);
  body += llvm::toStringRef(compressed);
  header.body_size = body.size();
  header.body_hash = llvm::xxh3_64bits(body);
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) + body;
}

bool is_container(llvm::StringRef bytes) { return bytes.starts_with(portable::container_magic); }

std::vector<Unit> unpack_containers(llvm::StringRef bytes, const std::string& origin) {
  std::vector<Unit> units;
  while (!(bytes = bytes.ltrim('\0')).empty()) {
    if (bytes.starts_with(nvidia_fatbin_magic)) {
      throw Failure("'" + origin + "' holds device code for NVIDIA GPUs; compile it again for this target");
    }
    Header header{};
    if (!is_container(bytes) || bytes.size() < sizeof header) damaged(origin);
    std::memcpy(&header, bytes.data(), sizeof header);
    if (header.version == 0 || header.version > portable::container_version) {
      throw Failure("'" + origin + "' has device code of format version " + llvm::Twine(header.version) +
                    ", and this cuferry reads version " + llvm::Twine(portable::container_version) +
                    "; compile it again");
    }
    const llvm::StringRef body = bytes.substr(sizeof header, header.body_size);
    if (body.size() != header.body_size || llvm::xxh3_64bits(body) != header.body_hash) damaged(origin);
    units.push_back(parse_body(body, header, origin));
    bytes = bytes.substr(sizeof header + body.size());
  }
  return units;
}

}  // namespace cuferry::lowering
