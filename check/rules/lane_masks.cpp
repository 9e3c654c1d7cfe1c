// Ballots and other masks of lanes that are kept, counted, built or compared in 32 bits.
#include "check/rules/rules.hpp"

namespace cuferry::check {
namespace {

constexpr long long all_32_lanes = 0xffffffff;

bool is_narrow_type(const Token& last_word) {
  const Token* word = &last_word;
  if (word->is("const")) --word;
  if (word->is_any({"int", "unsigned"})) return !word[-1].is("long");
  return word->is_any({"uint", "uint32_t", "int32_t", "uint32", "u32", "U32"});
}

/// Follows a typedef, or a macro, one step.
bool is_narrow(const Token& type, const Scope& scope) {
  if (is_narrow_type(type)) return true;
  const Write* alias = type.is_name() ? scope.definition(type) : nullptr;
  return alias && is_narrow_type(alias->value.empty() ? alias->name[-1] : alias->value.back());
}

/// The last word of the type that a variable, or what it points at, was declared with.
const Token* type_of(const Token& name, const Scope& scope) {
  const Token* declared = is_declared_here(name) ? &name : storage_of(name, scope).declaration;
  if (!declared) return nullptr;
  const Token* type = declared - 1;
  while (type->is_any({"*", "&", "const", "__restrict__"})) --type;
  return type;
}

/// The type that receives the result of `callee`, if it is used whole.
const Token* receiving_type(const Token& callee, const Function& function, const Scope& scope) {
  const Token* before = &callee - 1;
  if (before->is(")") && before->closes() && !before->partner()[-1].is("if")) return before - 1;
  if (before->is("(") && before[-1].is(">")) return before - 2;
  if (before->is("return")) return function.name - 1;
  if (const Token* name = assigned_name(callee)) {
    const Token* use = enclosing_bracket(callee);
    return use && use[-1].is_name() && use - 1 != name ? nullptr : type_of(*name, scope);
  }
  if (!before->is("=")) return nullptr;
  for (--before; before->is("]") && before->closes();) before = before->partner() - 1;
  return before->is_name() ? type_of(*before, scope) : nullptr;
}

bool is_all_32_lanes(Run mask, const Scope& scope) { return scope.value(mask) == all_32_lanes; }

}  // namespace

void check_lane_masks(const Function& function, const Scope& scope, Hazards& hazards) {
  const auto warn = [&](const Token& place, const std::string& problem, const std::string& remedy) {
    hazards.push_back({"lane-mask", place.text, problem, remedy});
  };
  if (!function.runs_on_device && !function.is_macro) return;
  for (const Token& token : function.body) {
    const bool is_call = token.is_called() && !token.is_member();
    if (is_call && returns_lane_mask(token.text)) {
      const Token* type = receiving_type(token, function, scope);
      if (type && is_narrow(*type, scope)) {
        warn(token, "the result of " + quoted(token.text) + " is kept in 32 bits, which loses half of a 64-lane warp",
             "write unsigned long long for the mask");
      }
    }
    // A shuffle's result does not depend on its mask, so only the votes are named.
    if (is_call &&
        (token.is_any({"__ballot_sync", "__any_sync", "__all_sync", "__match_any_sync", "__match_all_sync"}) ||
         token.text.starts_with("__reduce_"))) {
      const std::vector<Run> arguments = arguments_of(token);
      if (!arguments.empty() && is_all_32_lanes(arguments[0], scope)) {
        warn(token, quoted(token.text) + " with a 32-bit mask names only half of a 64-lane warp",
             "write a 64-bit mask, such as __activemask()");
      }
    }
    if (is_call && token.is_any({"__popc", "__ffs", "__clz", "__brev"}) &&
        scope.origin(inside((&token)[1])).lane_mask) {
      warn(token, quoted(token.text) + " reads only 32 bits of a ballot, and a 64-lane warp has 64",
           "write " + std::string(token.text) + "ll");
    }
    if (token.is_any({"==", "!="})) {
      const Run left = left_operand(token), right = right_operand(token);
      if ((is_all_32_lanes(right, scope) && scope.origin(left).lane_mask) ||
          (is_all_32_lanes(left, scope) && scope.origin(right).lane_mask)) {
        warn(token, "a ballot is compared with 32 set bits, and a 64-lane warp has 64",
             "compare it with __activemask()");
      }
    }
    if (token.is("<<") && (&token)[-1].kind == Token::Kind::number && !(&token)[-2].is(")")) {
      const Token& shifted = (&token)[-1];
      const Run amount = right_operand(token);
      if (!holds(shifted.text, "l") && !holds(shifted.text, "L") && scope.origin(amount).lane) {
        warn(shifted,
             quoted(Run(&shifted, end_of(amount))) + " is a 32-bit mask of lanes, and overflows in a 64-lane warp",
             "write 1ull, and keep the mask in an unsigned long long");
      }
    }
  }
}

}  // namespace cuferry::check
