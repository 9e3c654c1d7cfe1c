#include "driver/plan/translation.hpp"

#include <fnmatch.h>

#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

/// nvcc puts -std first and -Xcompiler's words next, so that -O3 beats -Xcompiler -O1 wherever they stand.
int turn_of(const Argument& argument) {
  if (argument.option == OptionName("std").option) return 0;
  return argument.option == OptionName("compiler-options").option ? 1 : 2;
}

const Mapping gcc_only{.kind = Mapping::Kind::harmless,
                       .reason = "It tunes g++ alone; this compiler does not know it."};

bool matches(const std::string& pattern, const std::string& word) {
  return fnmatch(pattern.c_str(), word.c_str(), 0) == 0;
}

/// How many words, from `words[first]` on, the rule takes.
std::size_t matched_words(const HostFlagRule& rule, const Words& words, std::size_t first) {
  for (const std::string& pattern : rule.patterns) {
    const Words parts = split(pattern, ' ');
    if (first + parts.size() <= words.size() &&
        std::equal(parts.begin(), parts.end(), words.begin() + static_cast<std::ptrdiff_t>(first), matches)) {
      return parts.size();
    }
  }
  return 0;
}

class Translator {
 public:
  Translator(const Invocation& invocation, const Context& context)
      : invocation_(invocation), context_(context), variables_(context.variables) {}

  Translation translate() {
    // They come first, so that the user's -D and -U prevail.
    give("host-pass", context_.macro_flags.host_pass);
    give("device-pass", context_.macro_flags.device_pass);
    for (const ToolFlags* always : {&context_.flag_map.always(), &context_.toolchain.flags}) {
      for (const auto& [tool, flags] : *always) give(tool, expand(flags, variables_));
    }
    for (const Option& option : option_table) {
      if (is_given(std::string(option.name))) continue;
      for (const auto& [tool, flags] : context_.flag_map.mapping(option, "").absent)
        give(tool, expand(flags, variables_));
    }
    for (const int turn : {0, 1, 2}) {
      if (turn == 1) translate_host_flags(invocation_.values("compiler-options"));
      for (const Argument& argument : invocation_.arguments) {
        if (turn_of(argument) == turn) translate_argument(argument);
      }
    }
    return std::move(translation_);
  }

 private:
  void translate_argument(const Argument& argument) {
    const Option& option = *argument.option;
    const bool is_folder = option.value == Value::list && option.detail == "folder";
    variables_["argument"] = argument.spelling();
    for (const std::string& value : argument.values) {
      Outcome outcome{"--" + std::string(option.name) + (option.value == Value::none ? "" : "=" + value),
                      argument.implied_by, &context_.flag_map.mapping(option, value)};
      fill(outcome, is_folder ? redirect_cuda_path(value, context_) : value);
      record(std::move(outcome));
      // The whole argument stands for all its values at once.
      variables_["argument"].clear();
    }
  }

  void translate_host_flags(const Words& words) {
    for (std::size_t next = 0; next < words.size();) {
      std::size_t taken = 0;
      for (const HostFlagRule& rule : context_.flag_map.host_flag_rules()) {
        taken = matched_words(rule, words, next);
        if (taken == 0) continue;
        if (rule.mapping.only_if_known) translation_.doubtful_host_flags.push_back(words[next]);
        Outcome outcome{"host flag", "",
                        contains(context_.unknown_host_flags, words[next]) ? &gcc_only : &rule.mapping};
        for (std::size_t i = next; i < next + taken; ++i) {
          outcome.argument += " " + words[i];
          fill(outcome, words[i]);
        }
        record(std::move(outcome));
        break;
      }
      next += std::max<std::size_t>(taken, 1);
    }
  }

  void fill(Outcome& outcome, const std::string& value) {
    variables_[""] = value;
    add_flags(outcome, outcome.mapping->flags);
    for (const auto& [companion, flags] : outcome.mapping->with) {
      if (is_given(companion)) add_flags(outcome, flags);
    }
  }

  /// `key` is "option" or "option=value".
  bool is_given(const std::string& key) const {
    return std::ranges::any_of(invocation_.arguments, [&](const Argument& argument) {
      return argument.option->name == key || argument.spelling() == "--" + key;
    });
  }

  void add_flags(Outcome& outcome, const ToolFlags& flags) const {
    for (const auto& [tool, patterns] : flags) {
      for (const std::string& flag : expand(patterns, variables_)) {
        if (!flag.empty()) outcome.flags[tool].push_back(flag);
      }
    }
  }

  void give(const std::string& tool, const Words& flags) {
    append(translation_.flags[tool], flags);
    if (tool != "cuda") return;
    give("host-pass", flags);
    give("device-pass", flags);
  }

  void record(Outcome outcome) {
    for (const auto& [tool, flags] : outcome.flags) give(tool, flags);
    if (!outcome.mapping->warning.empty()) {
      add_once(translation_.warnings, "'" + outcome.argument + "': " + outcome.mapping->warning);
    }
    translation_.outcomes.push_back(std::move(outcome));
  }

  const Invocation& invocation_;
  const Context& context_;
  Variables variables_;
  Translation translation_;
};

}  // namespace

Words Translation::operator[](std::string_view tool) const {
  const auto found = flags.find(tool);
  return found == flags.end() ? Words{} : found->second;
}

void Translation::check_refusals(const std::string& target) const {
  for (const Outcome& outcome : outcomes) {
    if (outcome.mapping->kind != Mapping::Kind::refused) continue;
    throw Error("'" + outcome.argument + "' is not supported on target " + target + ": " + outcome.mapping->reason);
  }
}

Translation translate(const Invocation& invocation, const Context& context) {
  return Translator(invocation, context).translate();
}

std::string redirect_cuda_path(const std::string& path, const Context& context) {
  if (context.toolchain.takes_cuda_architectures()) return path;
  for (const auto& [ending, folder] : {std::pair{"include", "include"},
                                       {"lib64", "lib64"},
                                       {"lib", "lib64"},
                                       {"lib64/stubs", "lib64/stubs"},
                                       {"include/cccl", "include"}}) {
    for (const std::string root : {"/usr/local/cuda/", "/usr/local/cuda-[0-9]*/"}) {
      const std::string plain = (fs::path(path) / "").lexically_normal();
      for (const char* middle : {"", "targets/*/"}) {
        if (fnmatch((root + middle + ending + "/").c_str(), plain.c_str(), FNM_PATHNAME) == 0) {
          return context.toolkit.root / folder;
        }
      }
    }
  }
  return path;
}

}  // namespace cuferry::driver
