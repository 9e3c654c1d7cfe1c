// Threads of one block that wait for each other. Where lanes share one program counter, the lane that is awaited
// cannot run while its neighbour waits.
#include "check/rules/rules.hpp"

namespace cuferry::check {
namespace {

bool is_atomic_call(const Token& token) { return token.is_called() && token.text.starts_with("atomic"); }

/// A body that changes nothing, and so cannot end the loop.
bool only_waits(Run body) {
  return std::ranges::all_of(body, [](const Token& token) {
    return !token.is_name() ? !token.is_any({"=", "++", "--"})
                            : token.is_any({"__nanosleep", "continue"}) || token.text.starts_with("__threadfence");
  });
}

/// Whether the compiler must look at memory again each time that it tests the condition.
bool reloads(Run condition, const Scope& scope) {
  return std::ranges::any_of(condition, [&](const Token& token) {
    return is_atomic_call(token) || token.is("volatile") || (token.is_name() && storage_of(token, scope).is_volatile);
  });
}

bool reads_shared(Run condition, const Scope& scope) {
  return std::ranges::any_of(condition,
                             [&](const Token& token) { return token.is_name() && storage_of(token, scope).is_shared; });
}

bool polls(Run condition, const Scope& scope) {
  // A loop that assigns in its condition retries an update, which some lane always wins.
  if (mentions(condition, {"=", "++", "--"})) return false;
  return reloads(condition, scope) || reads_shared(condition, scope);
}

/// Only one thread of the block reaches a wait under `if (threadIdx.x == 0)`, and it waits for another block.
bool is_for_leader(const Token& keyword, Run condition, const Scope& scope) {
  if (!keyword.is("if") || !keyword.is_called() || reads_shared(condition, scope)) return false;
  const Run test = inside((&keyword)[1]);
  if (test.size() < 3 || !test.back().is("0") || !test[test.size() - 2].is("==")) return false;
  const Origin origin = scope.origin(test.first(test.size() - 2));
  return origin.thread && !origin.lane && !origin.warp && !mentions(test, {"%", "&"});
}

/// Whether `arm` has a shuffle or a vote whose mask names the whole warp.
bool needs_whole_warp(Run arm, const Scope& scope) {
  constexpr long long all_lanes = 0xffffffff;
  return std::ranges::any_of(arm, [&](const Token& token) {
    if (!token.is_called() || !token.text.ends_with("_sync") || !is_warp_operation(token.text)) return false;
    const std::vector<Run> arguments = arguments_of(token);
    return !arguments.empty() && (scope.value(arguments[0]).value_or(0) & all_lanes) == all_lanes;
  });
}

/// A remainder of the thread's index differs within a warp, and a quotient may not.
bool parts_lanes(Run condition, const Scope& scope) {
  const auto involves = [&](Names operations) {
    return std::ranges::any_of(condition, [&](const Token& token) {
      const Write* definition = token.is_name() ? scope.definition(token) : nullptr;
      return token.is_any(operations) || (definition && mentions(definition->value, operations));
    });
  };
  return involves({"%", "&"}) && !involves({"/", ">>"});
}

void check_arms(const Token& keyword, Run first, Run second, const Scope& scope, Hazards& hazards) {
  const Run condition = inside((&keyword)[1]);
  const Origin origin = scope.origin(condition);
  if (origin.thread && mentions(first, {"__syncthreads"}) && mentions(second, {"__syncthreads"})) {
    hazards.push_back(
        {"thread-wait", keyword.text,
         "threads meet at __syncthreads() in different branches, which fails where they share a program counter",
         "move the barrier out of the branches"});
  } else if (origin.thread && parts_lanes(condition, scope) && needs_whole_warp(first, scope) &&
             needs_whole_warp(second, scope)) {
    hazards.push_back(
        {"thread-wait", keyword.text,
         "lanes shuffle or vote in different branches, and miss each other where they share a program counter",
         "choose the operand in the branches, and shuffle or vote after them"});
  }
}

}  // namespace

void check_waits(const Function& function, const Scope& scope, Hazards& hazards) {
  if (!function.runs_on_device) return;
  std::vector<Run> open_ifs;
  for (const Token& token : function.body) {
    if (!token.is_called() || !token.is_any({"if", "while"})) continue;
    const Run condition = inside((&token)[1]);
    Run body = statement_from(*(&token)[1].after());
    while (!open_ifs.empty() && end_of(open_ifs.back()) <= &token) open_ifs.pop_back();
    if (token.is("if")) {
      open_ifs.emplace_back(&token, end_of(body));
      if (end_of(body)->is("else")) check_arms(token, body, statement_from(end_of(body)[1]), scope, hazards);
      continue;
    }
    const Token& before = (&token)[-1];
    if (before.is("}") && before.partner()[-1].is("do")) body = inside(*before.partner());
    if (!only_waits(body) || !polls(condition, scope)) continue;
    if (std::ranges::any_of(open_ifs, [&](Run guard) { return is_for_leader(guard[0], condition, scope); })) continue;
    hazards.push_back({"thread-wait", token.text,
                       "this loop waits for another thread, and never ends if the two share a program counter",
                       "wait with __syncthreads(), or do the locked work inside a loop that a volatile flag ends"});
    hazards.back().is_plain_race = !reloads(condition, scope);
  }
}

}  // namespace cuferry::check
