// Lane and warp arithmetic with 32, 31, 16 or 5. The number alone proves nothing: tiles, bit sets and hashes use it
// too. So each rule also asks where the other operand comes from, or where the result goes.
#include "check/rules/rules.hpp"

namespace cuferry::check {
namespace {

constexpr std::size_t longest_loop_head = 40;
constexpr std::size_t most_branches = 16;

std::string portable_form(long long value) {
  if (value == 5) return "write / warpSize or * warpSize for the shift";
  return std::string("write ") + (value == 32 ? "warpSize" : value == 31 ? "warpSize - 1" : "warpSize / 2");
}

bool is_telling(Value value) { return value == 32 || value == 31 || value == 16 || value == 5; }

bool any_name(Run run, bool (Name::*test)() const) {
  return std::ranges::any_of(run, [&](const Token& token) { return token.is_name() && (Name(token.text).*test)(); });
}

bool works_on_warps(Run statement) {
  return std::ranges::any_of(statement, [](const Token& token) {
    return token.is("volatile") || (token.is_name() && is_warp_operation(token.text));
  });
}

/// `operand operation constant`, with the constant on either side.
struct Term {
  const Token& operation;
  Run operand;
  Run constant;
  long long value;
  bool constant_is_first;

  bool is(Names operations, long long number) const { return value == number && operation.is_any(operations); }
  bool takes_lane() const { return !constant_is_first && is({"%", "%="}, 32) ? true : is({"&", "&="}, 31); }
  bool takes_warp() const { return !constant_is_first && (is({"/", "/="}, 32) || is({">>", ">>="}, 5)); }
  bool scales() const { return is({"*", "*="}, 32) || (!constant_is_first && is({"<<", "<<="}, 5)); }
  bool compares() const { return operation.is_any({"<", "<=", ">", ">=", "==", "!="}); }
};

class Arithmetic {
 public:
  Arithmetic(const Function& function, const Scope& scope, Hazards& hazards)
      : function_(function), scope_(scope), hazards_(hazards) {}

  void check() {
    for (const Token& token : function_.body) note_bit_index(token);
    for (const Token& token : function_.body) {
      if (precedence(token) > 0 && !token.is_any({"=", "&&", "||", "|"})) check_operation(token);
      if (token.is_called() && is_shuffle(token.text) && !token.is_member()) check_shuffle(token);
      if (token.is("[") && token.opens() && token.after()->is("=")) check_lane_array(token);
    }
  }

 private:
  void warn(Run constant, long long value, const std::string& what) {
    const bool is_literal = constant.size() == 1 && constant[0].kind == Token::Kind::number;
    const std::string note = is_literal ? "" : " (" + spelling(constant) + " is " + std::to_string(value) + ")";
    const std::string host_note = function_.runs_on_device || function_.is_macro ? "" : ", from cudaDeviceProp";
    hazards_.push_back({"warp-size", constant.front().text, what + " assumes 32 lanes in a warp" + note,
                        portable_form(value) + host_note});
  }

  /// The i of `1u << (i % 32)` is a bit's number.
  void note_bit_index(const Token& shift) {
    if (!shift.is_any({"<<", ">>"})) return;
    const Run amount = bare(right_operand(shift));
    if (amount.size() < 3 || !mentions(amount, {"%", "&"})) return;
    for (const Token& token : amount) {
      if (token.is_name()) bit_indices_.insert(token.text);
    }
  }

  void check_operation(const Token& operation) {
    const Run right = right_operand(operation);
    if (right.empty()) return;
    const Run left = left_operand(operation);
    if (left.empty()) return;
    const Value right_value = value_or_complement(operation, right);
    const Value value = right_value ? right_value : scope_.value(left);
    if (!is_telling(value)) return;
    const Term term{operation, right_value ? left : right, right_value ? right : left, *value, !right_value};
    if (is_hazard(term)) warn(term.constant, term.value, quoted(Run(left.data(), end_of(right))));
  }

  /// `& ~31` counts as `& 31`.
  Value value_or_complement(const Token& operation, Run operand) const {
    const Value value = scope_.value(operand);
    return operation.is("&") && value && static_cast<int>(*value) == -32 ? 31 : value;
  }

  bool is_hazard(const Term& term) const {
    const Origin origin = scope_.origin(term.operand);
    // Code that asks what the warp size is does not assume it.
    if (origin.warp_size && !origin.thread) return false;
    const bool is_structural = term.takes_lane() || term.takes_warp() || term.scales();
    if (is_named_for_warps(term.constant)) return is_structural || origin.thread || origin.warp;
    const Name result = result_name(term.operation);
    if ((term.takes_lane() && result.is_lane() && function_.runs_on_device) ||
        (term.takes_warp() && result.is_warp_count())) {
      return true;
    }
    const bool is_named = std::ranges::any_of(term.constant, &Token::is_name);
    if (is_named &&
        (any_name(term.constant, &Name::is_about_layout) || any_name(term.constant, &Name::is_warp_count))) {
      return false;
    }
    if (origin.lane) return is_hazard_on_lane(term);
    if (term.scales()) return origin.warp;
    if (term.is({"+="}, 32)) return strides_from_lane(term.operand);
    // A tree reduction that stops where the last warp takes over.
    if (term.is({">"}, 32) && origin.block_size && !origin.thread)
      return term.operand.front().is_name() && end_of(term.constant)->is(";");
    if (term.compares()) return origin.thread && !origin.block && picks_first_warp(term);
    if (!is_structural || result.is_about_layout()) return false;
    if (origin.block_size && !origin.thread && !origin.block) return term.takes_warp();
    if (!origin.thread || origin.warp) return false;
    if (function_.uses_warps || result.is_about_warps()) return true;
    return is_plain_split(term, origin);
  }

  /// With no other sign of warps, only the thread's own index counts, and only if it is not taken apart into bits.
  bool is_plain_split(const Term& term, const Origin& origin) const {
    const Run operand = bare(term.operand);
    const auto is_variable = [&](const Token& token) {
      return token.is_name() && !token.is_member() && !scope_.writes(token.text).empty() && !scope_.value({&token, 1});
    };
    if (std::ranges::count_if(operand, is_variable) + mentions(operand, {"threadIdx"}) > 1) return false;
    const Token* next = end_of(term.constant);
    if (next->is(")")) ++next;
    if (term.takes_warp() && next->is("&") && next[1].is("1")) return false;
    if (std::ranges::any_of(term.operand, [&](const Token& token) { return bit_indices_.contains(token.text); }))
      return false;
    const bool splits_thread =
        operand.size() == 1 && Name(operand[0].text).has({"tid", "gtid", "thread"}) && assigned_name(term.operation);
    return !origin.block || splits_thread || is_tested(term);
  }

  bool is_named_for_warps(Run constant) const {
    return std::ranges::any_of(constant, [&](const Token& token) {
      if (!token.is_name()) return false;
      const Value value = scope_.value({&token, 1});
      return value && Name(token.text).fixes_warp_size(*value);
    });
  }

  Name result_name(const Token& operation) const {
    if (const Token* name = assigned_name(operation)) return Name(name->text);
    const bool is_one_expression = function_.is_macro || function_.body[1].is("return");
    return Name(is_one_expression ? function_.name->text : "");
  }

  static bool is_hazard_on_lane(const Term& term) {
    if (term.value == 5) return term.takes_warp();
    return term.compares() || term.takes_lane() || term.is({"+=", "+", "-", "/"}, 32) || term.is({"-"}, 31) ||
           term.is({"^", "&"}, 16);
  }

  /// `i += 32` where i began as the lane, or as the thread of a block that is one warp.
  bool strides_from_lane(Run counter) const {
    const Origin origin = scope_.origin(counter);
    return origin.thread && !origin.block && function_.uses_warps;
  }

  /// `i % 32 == 0` picks a leader, where `data[i % 32]` is just an index.
  static bool is_tested(const Term& term) {
    const Token* next = end_of(term.constant);
    if (next->is(")")) ++next;
    return term.takes_lane() && next->is_any({"==", "!="}) && next[1].is("0");
  }

  /// `if (tid < 32)` before code that works on a warp.
  bool picks_first_warp(const Term& term) const {
    if (!term.is({"<", ">="}, 32) && !term.is({"<=", ">", "=="}, 31) && !term.constant_is_first) return false;
    const Token* condition = enclosing_bracket(term.operation);
    if (!condition || term.value < 31) return false;
    if (!condition[-1].is("if")) return function_.uses_warps && !condition[-1].is("for");
    const Run guarded = statement_from(*condition->after());
    if (guarded.size() <= 4 && mentions(guarded, {"return"})) return function_.uses_warps;
    const auto is_volatile = [&](const Token& token) {
      return token.is_name() && storage_of(token, scope_).is_volatile;
    };
    const bool is_unsynchronised_tree = !mentions(guarded, {"__syncthreads"}) && mentions(guarded, {"16"}) &&
                                        mentions(guarded, {"8"}) && mentions(guarded, {"4"});
    return works_on_warps(guarded) || std::ranges::any_of(guarded, is_volatile) || is_unsynchronised_tree;
  }

  void check_shuffle(const Token& callee) {
    const std::vector<Run> arguments = arguments_of(callee);
    const bool is_builtin = callee.text.starts_with("__shfl");
    const std::size_t lane = callee.text.ends_with("_sync") && arguments.size() > 2 ? 2 : 1;
    if (arguments.size() <= lane) return;
    if (is_builtin && arguments.size() > lane + 1) {
      const Value width = scope_.value(arguments[lane + 1]);
      if (width == 32) warn(arguments[lane + 1], 32, "the width of " + quoted(callee.text));
      // A narrower shuffle means the same in a warp of any size.
      if (width && *width < 32) return;
    }
    for (const Run& argument : std::span(arguments).subspan(lane, is_builtin ? 1 : std::dynamic_extent)) {
      const Value value = scope_.value(argument);
      if (value == 16 || value == 31) warn(argument, *value, quoted(callee.text) + " with " + std::to_string(*value));
      for (const Token& token : value ? Run() : argument) {
        if (token.is_name()) check_counter(token);
      }
    }
  }

  /// A shuffle's distance that starts at half a warp, or stops at a whole one.
  void check_counter(const Token& counter) {
    const Write* write = scope_.last_assignment(counter);
    if (!write) return;
    const Value start = scope_.value(write->value);
    if (start == 16 || start == 31 || start == 32)
      warn(write->value, *start, "a shuffle loop from " + std::to_string(*start));
    const Run since(write->name, &counter);
    for (const Token& token : since.first(std::min(since.size(), longest_loop_head))) {
      if (!token.is(counter.text) || !(&token)[1].is_any({"<", "<=", "!="})) continue;
      const Run limit = right_operand((&token)[1]);
      const Value end = scope_.value(limit);
      const bool is_whole_warp = (&token)[1].is("<=") ? end == 16 || end == 31 || end == 32 : end == 32 || end == 5;
      if (is_whole_warp) warn(limit, *end == 5 ? 32 : *end, "a shuffle loop up to " + spelling(limit));
    }
  }

  /// `__shared__ float slots[32]`, stored to by lane.
  void check_lane_array(const Token& subscript) {
    const Origin index = scope_.origin(inside(subscript));
    if (!index.lane || !index.warp_size) return;
    const Token* name = &subscript - 1;
    int dimension = 0;
    for (; name->is("]") && name->closes(); name = name->partner() - 1) ++dimension;
    const Token* declaration = name->is_name() ? storage_of(*name, scope_).declaration : nullptr;
    if (!declaration) return;
    const Token* size = declaration + 1;
    for (; dimension > 0 && size->is("["); --dimension) size = size->after();
    if (size->is("[") && scope_.value(inside(*size)) == 32) {
      warn(inside(*size), 32, quoted(name->text) + ", with one element for each lane,");
      hazards_.back().remedy = "give it 64 elements";
    }
  }

  const Function& function_;
  const Scope& scope_;
  Hazards& hazards_;
  std::unordered_set<std::string_view> bit_indices_;
};

}  // namespace

void check_warp_constants(const Writes& writes, const Scope& scope, Hazards& hazards) {
  for (const auto& [name, all] : writes) {
    for (const Write& write : all) {
      const Value value = write.kind == Write::Kind::declaration ? scope.value(write.value) : Value();
      if (!is_telling(value) || !Name(name).fixes_warp_size(*value)) continue;
      // The branches of an #if may give it a value for each kind of hardware.
      const auto is_wider = [&](const Write& other) { return scope.value(other.value) > value; };
      if (all.size() <= most_branches && std::ranges::any_of(all, is_wider)) continue;
      hazards.push_back(
          {"warp-size", write.name->text,
           quoted(name) + " is " + std::to_string(*value) + ", which assumes 32 lanes in a warp",
           "write warpSize in kernels and cudaDeviceProp::warpSize on the host, or set it for each target"});
    }
  }
}

void check_warp_arithmetic(const Function& function, const Scope& scope, Hazards& hazards) {
  Arithmetic(function, scope, hazards).check();
}

}  // namespace cuferry::check
