#include "driver/steps/mend_ptx.hpp"

#include <cstdlib>

#include "driver/support/text.hpp"

namespace cuferry::driver {
namespace {

/// By LLVM's names for its registers; 0 for any other.
int register_bits(std::string_view name) {
  const std::size_t digits = name.find_first_of("0123456789");
  const std::string_view kind = digits == std::string_view::npos ? "" : name.substr(0, digits);
  if (kind == "%rs") return 16;
  if (kind == "%r") return 32;
  return kind == "%rd" ? 64 : 0;
}

/// A store of the low part of a wider register. If a floating-point instruction wrote that register, ptxas converts
/// its value to an integer instead of taking its bits. After a `mov`, which costs nothing, it takes the bits.
std::string guard_narrow_store(const std::string& line) {
  const std::size_t opcode = std::min(line.find("\tst."), line.find(" st."));
  const std::size_t address_end = line.rfind(']');
  if (opcode == std::string::npos || address_end == std::string::npos || line.find(';') + 1 != line.size()) return line;
  const std::size_t type = line.rfind('.', line.find_first_of(" \t[", opcode + 1));
  const long stored_bits = std::strtol(line.c_str() + type + 2, nullptr, 10);

  std::string moves;
  std::string store = line;
  for (std::size_t at = store.find('%', address_end); at != std::string::npos; at = store.find('%', at + 1)) {
    const std::string name = store.substr(at, store.find_first_of(" ,};", at) - at);
    if (stored_bits == 0 || register_bits(name) <= stored_bits) continue;
    const Variables parts{
        {"bits", std::to_string(register_bits(name))}, {"from", name}, {"to", "%low" + std::to_string(at)}};
    moves += expand(" .reg .b{bits} {to}; mov.b{bits} {to}, {from};", parts);
    store.replace(at, name.size(), parts.at("to"));
  }
  return moves.empty() ? line : "\t{" + moves + store + " }";
}

/// A test for equality, with the signed type that nvcc gives it. With LLVM's untyped one, ptxas peels an iteration off
/// each loop that it unrolls.
std::string sign_equality(std::string line) {
  constexpr std::size_t type_offset = std::string_view("\tsetp.ne.").size();
  const bool is_equality = line.starts_with("\tsetp.ne.b") || line.starts_with("\tsetp.eq.b");
  // Inline PTX, which is spaced otherwise, may compare floating-point registers.
  if (is_equality && line.find(" \t%p") != std::string::npos) line[type_offset] = 's';
  return line;
}

}  // namespace

std::string mend_ptx(const std::string& ptx, const std::string& target) {
  std::string mended;
  for (const std::string& line : split(ptx, '\n')) {
    if (line.starts_with(".target ")) {
      mended.append(".target ").append(target).append(line, std::min(line.find(','), line.size()));
    } else {
      mended += guard_narrow_store(sign_equality(line));
    }
    mended += '\n';
  }
  return mended;
}

}  // namespace cuferry::driver
