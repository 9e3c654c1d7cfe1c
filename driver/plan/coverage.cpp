#include "driver/plan/coverage.hpp"

namespace cuferry::driver {
namespace {

// The versions of g++ whose formats coverage/counters.cpp and steps/coverage_notes.cpp know.
constexpr int oldest_gcc = 11;
constexpr int newest_gcc = 15;

/// As with g++, the files are beside the object, or else beside the program and named after both it and the source.
std::string stem_of_files(const Invocation& invocation, const Unit& unit) {
  std::string source = fs::path(unit.prefix).filename();
  if (unit.output == "-" || unit.output == "/dev/null") return source;
  if (invocation.phase() == Phase::compile) return fs::path(unit.output).replace_extension();
  const fs::path program = invocation.value("output-file", fs::path(invocation.value("output-directory")) / "a");
  const bool has_same_name = invocation.inputs.size() == 1 && program.filename() == source;
  return program.string() + (has_same_name ? "" : "-" + source);
}

/// That of g++ 12.2 is "B22*".
std::string gcov_version(GccVersion gcc) {
  return static_cast<char>('A' + gcc.major / 10) + std::to_string(gcc.major % 10) + std::to_string(gcc.minor) + "*";
}

Words for_front_end(const Words& flags) {
  Words words;
  for (const std::string& flag : flags) append(words, {"-Xclang", flag});
  return words;
}

}  // namespace

Coverage::Coverage(Draft& draft, const Unit& unit) : draft_(draft) {
  const Words given = draft.translation["host-pass"];
  const bool wants_both = contains(given, "--coverage") || contains(given, "-coverage");
  bool wants_notes = wants_both || contains(given, "-ftest-coverage");
  bool wants_counts = wants_both || contains(given, "-fprofile-arcs");
  if (!wants_notes && !wants_counts) return;

  const GccVersion gcc = draft.context.gcc_version;
  const bool is_gcc = gcc.major != 0;
  if (is_gcc && (gcc.major < oldest_gcc || gcc.major > newest_gcc)) {
    add_once(draft.plan.warnings, "CUDA files are compiled without coverage, which needs g++ " +
                                      std::to_string(oldest_gcc) + " to " + std::to_string(newest_gcc));
    wants_notes = wants_counts = false;
  }
  const std::string stem = draft.context.working_folder / stem_of_files(draft.invocation, unit);
  if (wants_notes) {
    clangs_notes_ = unit.prefix + ".host.gcno";
    notes_ = stem + ".gcno";
  }
  Words flags{"-coverage-notes-file=" + clangs_notes_, "-coverage-data-file=" + (wants_counts ? stem + ".gcda" : "")};
  if (is_gcc) flags.push_back("-coverage-version=" + gcov_version(gcc));
  if (is_gcc && wants_counts)
    append(flags, {"-mlink-bitcode-file", draft.context.home.private_folder() / "coverage.bc"});
  flags_ = for_front_end(flags);
}

void Coverage::add_notes(StepId host_pass) const {
  if (notes_.empty()) return;
  const Words operands{clangs_notes_, std::to_string(draft_.context.gcc_version.major), notes_};
  draft_.plan.add({"notes for gcov", draft_.own_command("coverage-notes") + operands, {host_pass}, {notes_}});
}

}  // namespace cuferry::driver
