// A prelude is keyed by all of the pass's flags but the macros and include folders that provably do not touch it, so
// that a project's files share one. Which those are is known only once a prelude exists; if that one has seen a macro's
// name, or would have found a header in a folder, another is made with the flag.
#include "driver/cache/precompiled_pass.hpp"

#include <array>

#include "driver/cache/store.hpp"
#include "driver/run/process.hpp"
#include "driver/steps/make_rule.hpp"
#include "driver/support/checksum.hpp"

namespace cuferry::driver {
namespace {

struct Flag {
  enum class Kind { macro, folder, forced_include, other };
  Kind kind = Kind::other;
  Words words;
  /// The macro's name, or the path.
  std::string subject;
  bool shapes_prelude = true;
};

constexpr std::pair<std::string_view, Flag::Kind> preprocessor_flags[] = {{"-D", Flag::Kind::macro},
                                                                          {"-U", Flag::Kind::macro},
                                                                          {"-I", Flag::Kind::folder},
                                                                          {"-isystem", Flag::Kind::folder},
                                                                          {"-iquote", Flag::Kind::folder},
                                                                          {"-idirafter", Flag::Kind::folder},
                                                                          {"-include", Flag::Kind::forced_include}};

/// These reach the preprocessor in ways that are not followed here.
bool is_opaque(const std::string& word) {
  return std::ranges::any_of(std::array{"@", "-Wp,", "-Xpreprocessor", "-imacros", "-include-pch", "--include",
                                        "--sysroot", "-isysroot", "-iprefix", "-iwith", "-ivfs", "-fmodules", "-H"},
                             [&](const char* start) { return word.starts_with(start); });
}

/// A right guess saves making two preludes. Names with an underscore must be guessed, as they are not observed.
bool is_likely_to_matter(const Flag& flag) {
  const std::string& subject = flag.subject;
  if (flag.kind == Flag::Kind::macro)
    return subject.starts_with('_') || subject.starts_with("CUDA_") || subject == "NDEBUG";
  // The last is in the host compiler's own folder.
  const std::array known{"/cuda_runtime.h", "/cuda/std", "/stddef.h"};
  return flag.kind == Flag::Kind::folder && subject.starts_with('/') &&
         std::ranges::any_of(known, [&](const char* header) { return is_present(subject + header); });
}

std::vector<Flag> classify(const Words& words) {
  std::vector<Flag> flags;
  for (auto word = words.begin(); word != words.end(); ++word) {
    Flag& flag = flags.emplace_back(Flag{.words = {*word}});
    const bool is_last = word + 1 == words.end();
    if ((word->starts_with("-X") || *word == "-mllvm") && !is_last) flag.words.push_back(*++word);
    for (const auto& [name, kind] : preprocessor_flags) {
      if (!flag.words.front().starts_with(name)) continue;
      const bool is_apart = *word == name && !is_last;
      flag.subject = is_apart ? flag.words.emplace_back(*++word) : word->substr(name.size());
      if (kind == Flag::Kind::macro) flag.subject = flag.subject.substr(0, flag.subject.find_first_of("=( "));
      flag.kind = kind;
      flag.shapes_prelude = is_likely_to_matter(flag);
    }
  }
  return flags;
}

/// True if there was such a flag.
bool add_flags_that_matter(std::vector<Flag>& flags, const Observations& observations) {
  bool added = false;
  for (Flag& flag : flags) {
    if (flag.shapes_prelude || flag.kind == Flag::Kind::forced_include) continue;
    flag.shapes_prelude = flag.kind == Flag::Kind::macro ? observations.saw_identifier(flag.subject)
                                                         : observations.has_header_in(flag.subject);
    added |= flag.shapes_prelude;
  }
  return added;
}

std::string key_of(const Words& command) {
  Words parts = command + environment_matching(compiler_variables) +
                Words{CUFERRY_VERSION, tool_identity(find_program(command.front()).value_or(""))};
  for (const std::string& word : command) {
    if (word.starts_with("--config=")) parts.push_back(read_file(word.substr(word.find('=') + 1)));
    if (word.ends_with("=native")) parts.push_back(meaning_of_native());
  }
  return checksum(parts);
}

std::optional<Prelude> provide_prelude(const PreludeStore& store, const PassCommand& pass, const std::string& source) {
  std::vector<Flag> flags = classify(pass.flags);
  for (;;) {
    Words command{pass.compiler};
    for (const Flag& flag : flags) {
      if (flag.shapes_prelude) append(command, flag.words);
    }
    append(command, {source, "-S", "-emit-llvm", "-Xclang", "-emit-pch", "-Xclang", "-fno-pch-timestamp"});
    if (!pass.rule_file.empty()) command.push_back(pass.rule_flag);
    std::optional<Prelude> prelude = store.provide(key_of(command), [&](const std::string& header) {
      const Captured made =
          capture(command + Words{"-o", header} + (pass.rule_file.empty() ? Words{} : Words{"-MF", header + ".d"}),
                  ProcessGroup::ours);
      // A warning about the prelude would be lost.
      return made.succeeded && made.errors.empty();
    });
    if (!prelude || prelude->observations.read_relative_paths()) return std::nullopt;
    if (!add_flags_that_matter(flags, prelude->observations)) return prelude;
  }
}

/// Neither the pass's rule nor its observations have that.
void add_what_was_read(const Prelude& prelude, const PassCommand& pass) {
  if (!pass.rule_file.empty()) write_file(pass.rule_file, rule_after_prelude(prelude.rule, read_file(pass.rule_file)));
  if (const std::string observed = pass.output + ".observed"; is_present(observed))
    write_file(observed, read_file(observed) + prelude.observations.records());
}

}  // namespace

bool run_with_precompiled_prelude(const PassCommand& pass, const std::string& empty_source) try {
  const std::optional<PreludeStore> store = PreludeStore::open();
  if (!store || std::ranges::any_of(pass.flags, is_opaque)) return false;
  const std::optional<Prelude> prelude = provide_prelude(*store, pass, empty_source);
  const Words shortcut = prelude ? Words{"-include-pch", prelude->header.path()} : Words{"-D__CUFERRY_LEAN_PRELUDE__"};
  const Captured result = capture(pass.words() + shortcut, ProcessGroup::ours);
  if (!result.succeeded) return false;
  if (prelude) add_what_was_read(*prelude, pass);
  print(result.output);
  print_error(result.errors);
  return true;
} catch (const std::exception&) {
  return false;
}

}  // namespace cuferry::driver
