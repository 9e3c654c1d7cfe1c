// What a failed attempt at a file teaches the next one. Source that clang accepts is compiled once, with none of this.
#pragma once

#include <compare>
#include <set>
#include <string>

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

struct Repairs {
  // Execution spaces play no part in name lookup, as in nvcc, and calls are checked afterwards.
  bool lenient_spaces = false;
  // The names of functions that the other side must see, beyond the program's own __device__ functions.
  std::set<Position> visible_on_both_sides;
  bool shared_constructors = false;
  bool truncating_pointer_casts = false;
  std::set<Insertion> insertions;
  std::set<Position> dropped_loop_hints;
  // Templates whose bodies are parsed only when they are instantiated.
  std::set<Declarator> late_templates;
  // Errors after which clang goes on exactly as nvcc does.
  std::set<unsigned> accepted_errors;

  bool operator==(const Repairs&) const = default;
};

}  // namespace cuferry::dialect
