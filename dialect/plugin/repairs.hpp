// What a failed attempt at a file teaches the next one. Source that clang accepts is compiled once, with none of this.
#pragma once

#include <compare>
#include <set>
#include <string>
#include <utility>

namespace cuferry::dialect {

// The number of tokens that the preprocessor produced before a token. Unlike a source location, it is the same in
// every attempt, and tells the uses of a macro apart.
using Position = unsigned;

// Puts `open` after one token and `close` after a later one.
struct Insertion {
  Position open_after;
  std::string open;
  Position close_after = 0;
  std::string close;

  auto operator<=>(const Insertion&) const = default;
};

// From a function's name to the end of its declarator.
struct Declarator {
  Position name;
  Position end;

  auto operator<=>(const Declarator&) const = default;
};

// Each repair concerns one place, so the rest of a file means the same with it as without.
struct Repairs {
  // The names of host functions that a kernel must see, as in `sizeof`.
  std::set<Position> visible_on_both_sides;
  std::set<Insertion> insertions;
  std::set<Position> dropped_tokens;
  // Templates whose bodies are parsed only when they are instantiated.
  std::set<Declarator> late_templates;
  // Errors after which clang goes on exactly as nvcc does, by their place and number.
  std::set<std::pair<Position, unsigned>> accepted_errors;

  bool operator==(const Repairs&) const = default;
};

}  // namespace cuferry::dialect
