// The types that PTX instructions name.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <array>
#include <optional>
#include <utility>

namespace cuferry::lowering::ptx {

struct Type {
  // Flags, so that an instruction can say which kinds it takes.
  enum Kind : unsigned { untyped = 1, unsigned_integer = 2, signed_integer = 4, floating = 8, predicate = 16 };
  static constexpr unsigned integers = untyped | unsigned_integer | signed_integer;
  static constexpr unsigned numbers = integers | floating;

  Kind kind;
  unsigned width;  // of one element
  unsigned count = 1;
  unsigned exponent_bits = 0;
  unsigned fraction_bits = 0;

  constexpr unsigned size() const { return width * count; }
  constexpr bool is_signed() const { return kind == signed_integer; }
  constexpr bool is_float() const { return kind == floating; }
  constexpr Type element() const { return {kind, width, 1, exponent_bits, fraction_bits}; }
  constexpr Type doubled() const { return {kind, 2 * width}; }
  constexpr bool operator==(const Type&) const = default;
};

inline constexpr Type pred{Type::predicate, 1};
inline constexpr Type u32{Type::unsigned_integer, 32};
inline constexpr Type s32{Type::signed_integer, 32};
inline constexpr Type u64{Type::unsigned_integer, 64};
inline constexpr Type e4m3{Type::floating, 8, 1, 4, 3};
inline constexpr Type e5m2{Type::floating, 8, 1, 5, 2};
inline constexpr Type f16{Type::floating, 16, 1, 5, 10};
inline constexpr Type bf16{Type::floating, 16, 1, 8, 7};
inline constexpr Type tf32{Type::floating, 32, 1, 8, 10};
inline constexpr Type f32{Type::floating, 32, 1, 8, 23};
inline constexpr Type f64{Type::floating, 64, 1, 11, 52};

inline std::optional<Type> type_named(llvm::StringRef name) {
  if (name == "pred") return pred;
  const unsigned count = name.consume_back("x2") ? 2 : 1;
  constexpr std::array<std::pair<llvm::StringLiteral, Type>, 7> floats = {
      {{"e4m3", e4m3}, {"e5m2", e5m2}, {"f16", f16}, {"bf16", bf16}, {"tf32", tf32}, {"f32", f32}, {"f64", f64}}};
  std::optional<Type> type;
  for (const auto& [float_name, float_type] : floats) {
    if (name == float_name) type = float_type;
  }
  const std::size_t letter = llvm::StringRef("bus").find(name.take_front());
  unsigned width = 0;
  if (letter != llvm::StringRef::npos && !name.substr(1).getAsInteger(10, width) && width != 0 && width <= 128 &&
      (width & (width - 1)) == 0) {
    type = Type{static_cast<Type::Kind>(1U << letter), width};
  }
  if (type && count == 2 && type->width > 16) return std::nullopt;
  if (type) type->count = count;
  return type;
}

}  // namespace cuferry::lowering::ptx
