// What is known of the names in one function: their constant values, and what they were computed from.
#pragma once

#include <optional>

#include "check/source/project.hpp"

namespace cuferry::check {

using Value = std::optional<long long>;

/// What an expression was computed from, by arithmetic alone.
struct Origin {
  bool thread = false;      ///< threadIdx.x
  bool block = false;       ///< blockIdx
  bool block_size = false;  ///< blockDim
  bool warp_size = false;   ///< warpSize
  bool lane = false;        ///< it is a thread's lane
  bool warp = false;        ///< it is a warp's index, or a number of warps
  bool lane_mask = false;   ///< a ballot
};

class Scope {
 public:
  /// `function` is null for code outside functions.
  Scope(const std::vector<const File*>& files, const Function* function) : files_(files), function_(function) {}

  const std::vector<const File*>& files() const { return files_; }
  /// The write that gives `name` its value where it stands. Null if none does, or if several might.
  const Write* definition(const Token& name) const;
  /// The last in this function that gave `name` a new value, whatever has updated it since.
  const Write* last_assignment(const Token& name) const { return local_write(name, false); }
  /// Those in this function.
  std::span<const Write> writes(std::string_view name) const;
  Value value(Run expression) const;
  Origin origin(Run expression) const;

 private:
  const Write* local_write(const Token& name, bool with_updates) const;
  const Write* global_write(std::string_view name) const;
  Value value_of(const Write& write) const;
  Value operand_value(Run operand) const;
  Origin origin_of(const Token& name) const;

  const std::vector<const File*>& files_;
  const Function* function_;
  // Definitions may be circular, or refer to one another many times over.
  mutable std::unordered_map<const Write*, Value> values_;
  mutable std::unordered_map<const Write*, Origin> origins_;
  mutable std::unordered_map<std::string_view, const Write*> globals_;
  mutable int depth_ = 0;
};

}  // namespace cuferry::check
