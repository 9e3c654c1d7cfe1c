// The rules. Each adds the hazards that it finds, in any order.
#pragma once

#include "check/report.hpp"
#include "check/source/expression.hpp"
#include "check/source/naming.hpp"
#include "check/source/scope.hpp"

namespace cuferry::check {

void check_warp_constants(const Writes& writes, const Scope& scope, Hazards& hazards);
void check_warp_arithmetic(const Function& function, const Scope& scope, Hazards& hazards);
void check_lane_masks(const Function& function, const Scope& scope, Hazards& hazards);
void check_warp_synchrony(const Function& function, const Scope& scope, Hazards& hazards);
void check_waits(const Function& function, const Scope& scope, Hazards& hazards);
void check_inline_ptx(const Function& function, Hazards& hazards);

/// The first argument of __launch_bounds__, by kernel.
using LaunchBounds = std::unordered_map<std::string_view, Run>;
LaunchBounds find_launch_bounds(const std::vector<const File*>& files);
void check_block_sizes(const Function& function, const Scope& scope, const LaunchBounds& bounds, const Target& target,
                       Hazards& hazards);

/// The names that look like CUDA's and that the project declares itself.
using OwnNames = std::unordered_set<std::string_view>;
OwnNames find_own_names(const std::vector<const File*>& files);
/// `visible` starts with the file to check.
void check_missing_names(const std::vector<const File*>& visible, Project& project, const OwnNames& own_names,
                         const Target& target, Hazards& hazards);

Hazards check_build_file(const File& file, const Target& target);
/// For a file's text, or the name of a header.
void check_fixed_paths(std::string_view text, std::string_view remedy, Hazards& hazards);

inline std::string quoted(Run run) { return "'" + spelling(run) + "'"; }
inline std::string quoted(std::string_view text) { return "'" + std::string(text) + "'"; }

/// Whether a variable is declared __shared__ or volatile, as far as the text shows.
struct Storage {
  bool is_shared = false;
  bool is_volatile = false;
  const Token* declaration = nullptr;
};
Storage storage_of(const Token& name, const Scope& scope);

}  // namespace cuferry::check
