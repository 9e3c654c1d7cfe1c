// Code that relies on the lanes of a warp moving in step: one lane reads what another stored, with no barrier between.
#include <llvm/ADT/StringRef.h>

#include "check/rules/rules.hpp"

namespace cuferry::check {
namespace {

constexpr std::size_t most_stores_remembered = 16;
constexpr const char* remedy = "put __syncwarp() between each store and the load of another lane, or use shuffles";

bool is_barrier(const Token& token) {
  if (!token.is_name() || token.text.starts_with("__shfl")) return false;
  const llvm::StringRef text(token.text);
  return text.contains_insensitive("sync") || text.contains_insensitive("barrier") || token.is_any({"wait", "asm"});
}

/// `array[...][index]`, or a single variable.
struct Access {
  const Token* array;
  Run subscripts;
  Run index;
  /// For a store that one lane makes for the others, the end of its `if`.
  const Token* guard_end = nullptr;
};

Access access_at(const Token& array) {
  const Token* last = &array + 1;
  if (!last->is("[") || !last->opens()) return {&array, {last, last}};
  while (last->after()->is("[") && last->after()->opens()) last = last->after();
  return {&array, {&array + 1, last->after()}, inside(*last)};
}

class Races {
 public:
  Races(const Function& function, const Scope& scope, Hazards& hazards)
      : function_(function), scope_(scope), hazards_(hazards) {}

  void check() {
    // A statement's store happens after its loads.
    std::optional<Access> unfinished;
    for (const Token& token : function_.body) {
      if (is_barrier(token)) stores_.clear();
      if (token.is("else")) forget_stores_in(&token - 1);
      if (token.is(";") && unfinished) remember(*std::exchange(unfinished, {}));
      if (token.is_any({"for", "while"}) && token.is_called()) check_loop(token);
      if (token.is("if") && token.is_called()) note_guard(token);
      if (!is_exchange_array(token)) continue;
      const Access access = access_at(token);
      if (is_assignment(*end_of(access.subscripts))) {
        unfinished = access;
        if (&token < guard_end_ && (guards_lane_ || storage_of(token, scope_).is_volatile))
          unfinished->guard_end = guard_end_;
      } else if (reads_another_lane(access)) {
        warn(access);
      }
    }
  }

 private:
  bool is_exchange_array(const Token& token) const {
    if (!token.is_name() || token.is_member() || (&token)[-1].is("&")) return false;
    const Storage storage = storage_of(token, scope_);
    if (!storage.declaration || storage.declaration == &token) return false;
    if (!(&token)[1].is("["))
      return storage.is_shared && !storage.declaration[1].is("[") && !storage.declaration[-1].is("*");
    // A kernel's parameters point at global memory; those of a device function may point anywhere.
    const bool may_be_shared = !mentions(function_.head, {"__global__"}) && storage.declaration < function_.body.data();
    return storage.is_shared || (may_be_shared && (storage.is_volatile || is_warp_operation(function_.name->text)));
  }

  /// `if (lane == 0)`, or `if (threadIdx.x == 0)`.
  void note_guard(const Token& keyword) {
    const std::vector<Run> sides = split(inside((&keyword)[1]), "==");
    if (&keyword < guard_end_ || sides.size() != 2 || !scope_.value(sides[1])) return;
    const Origin origin = scope_.origin(sides[0]);
    if (!origin.thread) return;
    guard_end_ = end_of(statement_from(*(&keyword)[1].after()));
    guards_lane_ = origin.lane;
  }

  void remember(const Access& store) {
    if (stores_.size() == most_stores_remembered) stores_.erase(stores_.begin());
    stores_.push_back(store);
  }

  /// The arm of an `if` that ends at `last` does not run before its `else`.
  void forget_stores_in(const Token* last) {
    if (last->closes()) {
      std::erase_if(stores_, [&](const Access& store) { return store.array > last->partner(); });
    } else if (!stores_.empty()) {
      stores_.pop_back();
    }
  }

  /// The distance in `index + distance`, `index - distance` or `index ^ distance`.
  static Run distance(const Access& store, const Access& load) {
    const std::size_t length = store.index.size();
    if (store.array->text != load.array->text || load.index.size() < length + 2) return {};
    const bool extends =
        same_tokens(load.index.first(length), store.index) && load.index[length].is_any({"+", "-", "^"});
    return extends ? load.index.subspan(length + 1) : Run();
  }

  bool reads_another_lane(const Access& load) const {
    const auto is_same_array = [&](const Access& store) { return store.array->text == load.array->text; };
    const auto is_same_place = [&](const Access& store) {
      return is_same_array(store) && same_tokens(store.subscripts, load.subscripts);
    };
    const auto is_broadcast = [&](const Access& store) {
      return is_same_array(store) && store.guard_end && load.array >= guard_end_;
    };
    if (std::ranges::any_of(stores_, is_broadcast)) return true;
    if (std::ranges::any_of(stores_, is_same_place)) return false;
    const bool is_volatile = storage_of(*load.array, scope_).is_volatile;
    return std::ranges::any_of(stores_, [&](const Access& store) {
      if (!is_same_array(store)) return false;
      const Origin origin = scope_.origin(store.index);
      const Value step = scope_.value(distance(store, load));
      if (step && *step <= 32) return is_volatile || is_one_for_each_thread(store.index);
      return origin.thread && (is_volatile || origin.lane) && scope_.origin(load.index).thread;
    });
  }

  /// With `s[2 * tid]`, the next element is still the thread's own.
  bool is_one_for_each_thread(Run index) const {
    const Write* write = index.size() == 1 ? scope_.definition(index[0]) : nullptr;
    return scope_.origin(index).thread && !mentions(index, {"*", "<<"}) &&
           !(write && mentions(write->value, {"<<", "2"}));
  }

  /// A tree reduction or scan, whose step halves or doubles, with no barrier in the loop.
  void check_loop(const Token& keyword) {
    const Run body = statement_from(*(&keyword)[1].after());
    const Run loop{&keyword, end_of(body)};
    if (!mentions(loop, {">>=", "<<=", "/=", "*="}) || std::ranges::any_of(body, is_barrier)) return;
    std::optional<Access> store;
    std::vector<Access> loads;
    for (const Token& token : body) {
      if (!is_exchange_array(token)) continue;
      const Access access = access_at(token);
      is_assignment(*end_of(access.subscripts)) ? void(store = access) : loads.push_back(access);
    }
    for (const Access& load : store&& scope_.origin(store->index).thread ? loads : std::vector<Access>()) {
      const Run step = distance(*store, load);
      if (step.size() != 1 || !mentions(inside((&keyword)[1]), {step[0].text})) continue;
      warn(load);
      const Write* counter = scope_.last_assignment(step[0]);
      const Value start = counter ? scope_.value(counter->value) : Value();
      if (start != 16 && start != 32) continue;
      hazards_.push_back({"warp-size", counter->value.front().text,
                          "a loop from " + std::to_string(*start) + " with no barrier assumes 32 lanes in a warp",
                          start == 16 ? "write warpSize / 2" : "write warpSize"});
    }
  }

  void warn(const Access& load) {
    hazards_.push_back({"warp-synchrony", load.array->text,
                        "implicit warp synchrony: " + quoted(Run(load.array, end_of(load.subscripts))) +
                            " reads what another lane stored, with no barrier between",
                        remedy});
    const Storage storage = storage_of(*load.array, scope_);
    hazards_.back().is_plain_race = !storage.is_volatile;
    if (storage.is_volatile && storage.declaration >= function_.head.data() && storage.declaration < load.array) {
      hazards_.push_back(
          {"warp-synchrony", storage.declaration->text,
           "implicit warp synchrony: volatile on " + quoted(load.array->text) + " stands in for a barrier", remedy});
    }
  }

  const Function& function_;
  const Scope& scope_;
  Hazards& hazards_;
  std::vector<Access> stores_;
  const Token* guard_end_ = nullptr;
  bool guards_lane_ = false;
};

}  // namespace

void check_warp_synchrony(const Function& function, const Scope& scope, Hazards& hazards) {
  for (const Token& token : function.body) {
    if (!token.is_called() ||
        !token.is_any({"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__ballot", "__any", "__all"}))
      continue;
    hazards.push_back({"warp-synchrony", token.text,
                       "implicit warp synchrony: " + quoted(token.text) + " does not say which lanes take part",
                       "write " + std::string(token.text) + "_sync with a mask"});
  }
  if (function.runs_on_device) Races(function, scope, hazards).check();
}

}  // namespace cuferry::check
