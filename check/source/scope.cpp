// Follows names back to their definitions, in the order of the text and without regard to control flow.
#include "check/source/scope.hpp"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/SaveAndRestore.h>

#include "check/source/expression.hpp"
#include "check/source/naming.hpp"

namespace cuferry::check {
namespace {

constexpr int deepest_definition = 64;
constexpr int most_writes_searched = 32;
constexpr std::size_t longest_constant = 200;

Value literal_value(std::string_view text) {
  std::string digits(llvm::StringRef(text).rtrim("uUlL"));
  std::erase(digits, '\'');
  unsigned long long value = 0;
  return llvm::StringRef(digits).getAsInteger(0, value) ? Value() : static_cast<long long>(value);
}

Value apply(std::string_view operation, unsigned long long left, unsigned long long right) {
  if (operation == "+") return left + right;
  if (operation == "-") return left - right;
  if (operation == "*") return left * right;
  if (operation == "&") return left & right;
  if (operation == "|") return left | right;
  if (operation == "/" && right != 0) return left / right;
  if (operation == "%" && right != 0) return left % right;
  if (operation == "<<" && right < 64) return left << right;
  if (operation == ">>" && right < 64) return left >> right;
  return {};
}

/// The binary operator that is applied last, or null.
const Token* outermost_operation(Run expression) {
  const Token* outermost = nullptr;
  for (const Token* token = expression.data(); token < end_of(expression); token = token->after()) {
    const int level = token == expression.data() ? 0 : precedence(*token);
    if (token->is("static_cast"))
      token = std::find_if(token, end_of(expression) - 1, [](auto& t) { return t.is(">"); });
    if (level > 0 && (!outermost || level <= precedence(*outermost))) outermost = token;
  }
  return outermost;
}

void merge(Origin& into, const Origin& from) {
  into.thread |= from.thread;
  into.block |= from.block;
  into.block_size |= from.block_size;
  into.warp_size |= from.warp_size;
  into.lane_mask |= from.lane_mask;
}

bool passes_index_on(const Token& callee) {
  return callee.is_any({"__mul24", "__umul24", "int", "unsigned", "uint32_t", "size_t"});
}

}  // namespace

std::span<const Write> Scope::writes(std::string_view name) const {
  if (!function_) return {};
  const auto found = function_->writes.find(name);
  return found == function_->writes.end() ? std::span<const Write>() : found->second;
}

const Write* Scope::local_write(const Token& name, bool with_updates) const {
  if (!function_ || &name < function_->head.data() || &name >= end_of(function_->body)) return nullptr;
  const std::span<const Write> all = writes(name.text);
  auto write = std::ranges::upper_bound(all, &name, {}, &Write::name);
  for (int searched = 0; write != all.begin() && searched < most_writes_searched; ++searched) {
    --write;
    // In `i = i + 1`, the second i has the value of the write before.
    if (&name < end_of(write->value) && &name != write->name) continue;
    if (!write->member.empty() || (write->kind == Write::Kind::update && !with_updates)) continue;
    if (write->kind != Write::Kind::declaration || &name < write->block_end) return &*write;
  }
  return nullptr;
}

const Write* Scope::global_write(std::string_view name) const {
  if (const auto known = globals_.find(name); known != globals_.end()) return known->second;
  globals_[name] = nullptr;
  for (const File* file : files_) {
    const auto found = file->outline.globals.find(name);
    if (found == file->outline.globals.end()) continue;
    const Write* chosen = &found->second.front();
    for (const Write& other : found->second) {
      if (!value_of(*chosen) && value_of(other)) chosen = &other;
      // The branches of an #if give it a value for each kind of hardware.
      if (value_of(other) && value_of(other) != value_of(*chosen)) return nullptr;
    }
    return globals_[name] = chosen;
  }
  return nullptr;
}

const Write* Scope::definition(const Token& name) const {
  const Write* write = local_write(name, true);
  if (!write) return global_write(name.text);
  if (write->kind == Write::Kind::update || &name >= write->block_end) return nullptr;
  // A loop may come back to this place after the next write.
  const Write* next = write + 1;
  const std::span<const Write> all = writes(name.text);
  const bool changes = next != all.data() + all.size() && next->member.empty() && next->kind == Write::Kind::update;
  return changes ? nullptr : write;
}

Value Scope::value_of(const Write& write) const {
  if (const auto [known, is_new] = values_.try_emplace(&write); !is_new) return known->second;
  const Value found = value(write.value);
  return values_[&write] = found;
}

Value Scope::operand_value(Run operand) const {
  const Token& first = operand.front();
  if (operand.size() == 1 && first.kind == Token::Kind::number) return literal_value(first.text);
  if (first.is_any({"~", "-"})) {
    const Value inner = value(operand.subspan(1));
    if (!inner) return {};
    const unsigned long long flipped = first.is("~") ? ~*inner : 0ULL - *inner;
    const bool is_32_bit_unsigned =
        llvm::StringRef(operand.back().text).ends_with_insensitive("u") && operand.size() == 2;
    return is_32_bit_unsigned ? flipped & 0xffffffff : flipped;
  }
  const Token& last = operand.back();
  if (!last.is_name() || (operand.size() > 1 && !(&last)[-1].is("::"))) return {};
  const Write* write = definition(last);
  return write ? value_of(*write) : Value();
}

Value Scope::value(Run expression) const {
  if (expression.size() > longest_constant || depth_ > deepest_definition) return {};
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  expression = bare(expression);
  if (expression.empty()) return {};
  const Token* operation = outermost_operation(expression);
  if (!operation) return operand_value(expression);
  const Value right = value({operation + 1, end_of(expression)});
  const Value left = right ? value({expression.data(), operation}) : Value();
  return left ? apply(operation->text, *left, *right) : Value();
}

Origin Scope::origin_of(const Token& name) const {
  if (name.is_any({"threadIdx", "hipThreadIdx_x"})) return {.thread = !(&name)[2].is_any({"y", "z"})};
  if (name.is("blockIdx")) return {.block = true};
  if (name.is("blockDim")) return {.block_size = true};
  if (name.is("warpSize")) return {.warp_size = true};
  const Write* write = last_assignment(name);
  if (!write) write = global_write(name.text);
  Origin found;
  if (write && !write->value.empty()) {
    if (const auto [known, is_new] = origins_.try_emplace(write); !is_new) return known->second;
    found = origin(write->value);
  }
  // The name decides where the value is not in sight, and says what an index that is in sight is for.
  const bool is_opaque = !write || write->value.empty();
  const Name words(name.text);
  if (is_opaque && function_ && function_->runs_on_device) {
    found.thread = words.is_lane() || words.has({"tid"}) || (words.has({"thread"}) && words.has({"id", "idx"}));
  }
  found.lane |= found.thread && words.is_lane();
  found.warp |= (is_opaque || found.thread || found.block_size || words.has({"warps", "per"})) && words.is_warp_count();
  if (!is_opaque) origins_[write] = found;
  return found;
}

Origin Scope::origin(Run expression) const {
  if (expression.size() > longest_constant || depth_ > deepest_definition) return {};
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  expression = bare(expression);
  if (expression.size() == 1 && expression[0].is_name()) return origin_of(expression[0]);
  Origin found;
  for (const Token* token = expression.data(); token < end_of(expression); ++token) {
    if (token->is("[")) {
      token = token->partner();
    } else if (token->is_called() && !passes_index_on(*token)) {
      // A group's own ballot is as wide as the group.
      found.lane_mask |= returns_lane_mask(token->text) && !token->is_member();
      const bool gives_lane = Name(token->text).is_lane();
      found.thread |= gives_lane || token->is("thread_rank");
      found.lane |= gives_lane && token == expression.data() && token[1].after() == end_of(expression);
      token = token[1].partner();
    } else if (token->is_name() && !token->is_member() && !token[1].is("[")) {
      merge(found, origin_of(*token));
    }
  }
  const Token* operation = outermost_operation(expression);
  if (operation && found.thread && operation->is_any({"%", "&", "/", ">>"})) {
    const bool by_warp_size = origin({operation + 1, end_of(expression)}).warp_size;
    (operation->is_any({"%", "&"}) ? found.lane : found.warp) = by_warp_size;
  }
  return found;
}

}  // namespace cuferry::check
