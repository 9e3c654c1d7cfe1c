// cuferry-check, which `cuferry check` starts:
//   cuferry-check --text|--json TARGET-AS-JSON PATH...
//   cuferry-check --waits FILE      only the waits between threads, as a compiler's warnings; it never fails
#include <llvm/Support/raw_ostream.h>

#include "check/rules/rules.hpp"

namespace cuferry::check {
namespace {

Hazards check_source(const File& file, Project& project, const Target& target, const OwnNames& own_names) {
  Hazards hazards;
  const std::vector<const File*> visible = project.visible_from(file);
  const LaunchBounds bounds = find_launch_bounds(visible);
  check_warp_constants(file.outline.globals, Scope(visible, nullptr), hazards);
  for (const Function& function : file.outline.functions) {
    const Scope scope(visible, &function);
    check_warp_constants(function.writes, scope, hazards);
    check_warp_arithmetic(function, scope, hazards);
    check_lane_masks(function, scope, hazards);
    check_warp_synchrony(function, scope, hazards);
    check_waits(function, scope, hazards);
    check_inline_ptx(function, hazards);
    check_block_sizes(function, scope, bounds, target, hazards);
  }
  check_missing_names(visible, project, own_names, target, hazards);
  return hazards;
}

void check_paths(bool as_json, const Target& target, const std::vector<std::string>& paths) {
  Project project(paths);
  const OwnNames own_names = find_own_names(project.files());
  Report report(target);
  for (const File* file : project.files()) {
    report.add(*file, file->kind == File::Kind::source ? check_source(*file, project, target, own_names)
                                                       : check_build_file(*file, target));
  }
  llvm::outs() << (as_json ? report.as_json() : report.as_text());
  llvm::outs().flush();
  if (const std::error_code failure = llvm::outs().error()) {
    llvm::outs().clear_error();
    throw std::runtime_error("Could not write the warnings: " + failure.message());
  }
  if (!as_json) llvm::errs() << report.summary(project.files().size());
}

void warn_of_waits(const fs::path& path) {
  // The compiler has its own words for a missing file, and a pipe can be read only once.
  if (std::error_code absent; !fs::is_regular_file(path, absent)) return;
  const File file(path, File::Kind::source);
  const std::vector<const File*> visible{&file};
  Hazards hazards;
  for (const Function& function : file.outline.functions) check_waits(function, Scope(visible, &function), hazards);
  const Target any;
  Report report(any);
  report.add(file, std::move(hazards));
  llvm::errs() << report.as_compiler_warnings();
}

}  // namespace
}  // namespace cuferry::check

int main(int count, char** arguments) {
  using namespace cuferry::check;
  const std::string_view mode = count > 2 ? arguments[1] : "";
  try {
    if (mode == "--waits") {
      warn_of_waits(arguments[2]);
    } else if (mode == "--text" || mode == "--json") {
      check_paths(mode == "--json", Target(arguments[2]), {arguments + 3, arguments + count});
    } else {
      throw std::runtime_error("This program is started by `cuferry check PATH...`");
    }
  } catch (const std::exception& error) {
    llvm::errs() << "cuferry: " << error.what() << "\n";
    return mode == "--waits" ? 0 : 1;
  }
  return 0;
}
