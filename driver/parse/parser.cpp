#include "driver/parse/parser.hpp"

#include "driver/parse/quoting.hpp"
#include "driver/support/error.hpp"
#include "driver/support/system.hpp"

namespace cuferry::driver {
namespace {

constexpr int deepest_options_file = 15;
/// Over all the files of one call, since a few small files that include each other can stand for very many words.
constexpr std::size_t most_options_bytes = 16 << 20;
constexpr int most_options_files = 1000;

/// The short names whose value may follow with nothing between.
constexpr std::string_view joining_letters = "DUILlOt";

const Option* option_spelled(std::string_view spelling) {
  if (spelling.starts_with("--")) return find_option(spelling.substr(2));
  const auto* found = std::ranges::find(option_table, spelling.substr(1), &Option::short_name);
  return found == std::end(option_table) ? nullptr : found;
}

[[noreturn]] void refuse_unknown(const std::string& word) {
  Words spellings;
  for (const Option& option : option_table) {
    append(spellings, {"--" + std::string(option.name), "-" + std::string(option.short_name)});
  }
  std::string hint = suggestion(word.substr(0, word.find('=')), spellings);
  if (word.starts_with("-Wl,")) {
    hint = "; did you mean '-Xlinker " + word.substr(4) + "'?";
  } else if (hint.empty() && word.size() > 2 && contains(std::string_view("fWmgp"), word[1])) {
    hint = "; did you mean '-Xcompiler " + word + "'?";
  }
  throw Error("Unknown option '" + word + "'" + hint);
}

void check_value(const Option& option, const std::string& value) {
  if (option.value == Value::number) {
    if (value.empty() || value.size() > 9 || value.find_first_not_of("0123456789") != std::string::npos) {
      throw Error("'" + value + "': expected a number");
    }
  } else if (option.value == Value::choice || option.value == Value::choices) {
    const Words allowed = split(option.detail, '|');
    if (contains(allowed, value)) return;
    if (option.detail == truth) throw Error("'" + value + "': expected true or false");
    throw Error("Value '" + value + "' is not defined for option '" + std::string(option.name) + "'; it takes " +
                join(allowed, ", "));
  }
}

class Parser {
 public:
  Invocation parse(const Words& words) {
    read(words, 0);
    if (asks_for_text_) return std::move(invocation_);
    forward_unknown();
    add_implied();
    check_combinations();
    return std::move(invocation_);
  }

 private:
  /// An unknown option, and how many arguments came before it.
  struct Unknown {
    std::string word;
    std::size_t position;
  };

  void read(const Words& words, int depth) {
    for (std::size_t i = 0; i < words.size() && !asks_for_text_; ++i) {
      const std::string& word = words[i];
      if (word.size() < 2 || word[0] != '-') {
        invocation_.inputs.push_back(unquote(word));
        continue;
      }
      const std::size_t equals = word.find('=');
      const std::string spelling = word.substr(0, equals);
      if (const Option* option = option_spelled(spelling)) {
        if (option->value == Value::none) {
          if (equals != std::string::npos) throw Error("no argument expected after '" + spelling + "'");
          add(*option, "", depth);
        } else if (equals != std::string::npos) {
          add(*option, word.substr(equals + 1), depth);
        } else if (++i < words.size()) {
          add(*option, words[i], depth);
        } else {
          throw Error("argument expected after '" + spelling + "'");
        }
      } else if (contains(joining_letters, word[1])) {
        add(*option_spelled(word.substr(0, 2)), word.substr(2), depth);
      } else {
        unknown_.push_back({word, invocation_.arguments.size()});
      }
    }
  }

  void add(const Option& option, const std::string& written, int depth) {
    Argument argument{&option, written, split_value(written, option.value)};
    for (const std::string& value : argument.values) check_value(option, value);
    if (option.name == "options-file") {
      for (const std::string& file : argument.values) read_options_file(file, depth + 1);
      return;
    }
    asks_for_text_ = option.name == "version" || option.name == "help";
    auto& arguments = invocation_.arguments;
    const auto earlier =
        option.accumulates() ? arguments.end() : std::ranges::find(arguments, &option, &Argument::option);
    if (earlier == arguments.end()) {
      arguments.push_back(std::move(argument));
    } else if (earlier->values != argument.values) {
      invocation_.warnings.push_back("incompatible redefinition for option '" + std::string(option.name) +
                                     "', the last value of this option was used");
      *earlier = std::move(argument);
    }
  }

  void read_options_file(const std::string& file, int depth) {
    if (depth > deepest_options_file || ++options_files_ > most_options_files) {
      throw Error("Too many options file opened '" + file + "'");
    }
    if (!is_present(file)) throw Error("Could not open options file '" + file + "'");
    const std::string content = read_file(file, most_options_bytes);
    options_bytes_ += content.size();
    if (options_bytes_ > most_options_bytes) {
      throw Error("The options files, up to '" + file + "', are larger than the limit of 16 MiB");
    }
    if (contains(content, '\0')) {
      throw Error("Options file '" + file + "' holds NUL bytes, as UTF-16 does; save it as UTF-8");
    }
    read(split_options_file(content), depth);
  }

  /// Unknown words become -Xcompiler or -Xlinker arguments in their own place, so that the later flag still wins.
  void forward_unknown() {
    if (unknown_.empty()) return;
    const bool to_compiler =
        invocation_.has("forward-unknown-to-host-compiler") || invocation_.has("forward-unknown-opts");
    if (!to_compiler && !invocation_.has("forward-unknown-to-host-linker")) refuse_unknown(unknown_.front().word);
    const Option* carrier = to_compiler ? OptionName("compiler-options").option : OptionName("linker-options").option;
    std::vector<Argument> merged;
    auto next = invocation_.arguments.begin();
    for (const auto& [word, position] : unknown_) {
      const auto end = invocation_.arguments.begin() + static_cast<std::ptrdiff_t>(position);
      merged.insert(merged.end(), next, end);
      merged.push_back({carrier, '"' + word + '"', {word}, word});
      next = end;
    }
    merged.insert(merged.end(), next, invocation_.arguments.end());
    invocation_.arguments = std::move(merged);
  }

  /// What the user wrote out wins over what is implied.
  void imply(OptionName cause, OptionName effect, const std::string& value = "") {
    if (!invocation_.has(cause) || invocation_.has(effect)) return;
    invocation_.arguments.push_back({effect.option, value, {value}, invocation_.find(cause)->spelling()});
  }

  bool compiles_device_code() const {
    return invocation_.value("x") == "cu" || std::ranges::any_of(invocation_.inputs, [](const std::string& input) {
             return input.ends_with(".cu") || input.ends_with(".cup") || input.ends_with(".ptx");
           });
  }

  void add_implied() {
    imply("device-c", "compile");
    imply("device-c", "relocatable-device-code", "true");
    imply("device-w", "compile");
    imply("use_fast_math", "ftz", "true");
    imply("use_fast_math", "prec-div", "false");
    imply("use_fast_math", "prec-sqrt", "false");
    imply("expt-extended-lambda", "extended-lambda");
    imply("save-temps", "keep");
    imply("lto", "dlink-time-opt");
    // nvcc's link-time optimisation needs relocatable code, and projects that ask for it call across files.
    if (!invocation_.has("device-w")) imply("dlink-time-opt", "relocatable-device-code", "true");
    if (!invocation_.has("device-w") && compiles_device_code()) imply("device-link", "relocatable-device-code", "true");
    if (invocation_.has("device-debug") && invocation_.has("dopt")) {
      // Optimised code with line numbers is all that nvcc gives for this pair.
      imply("dopt", "generate-line-info");
      remove("device-debug");
    } else if (invocation_.has("device-debug") && invocation_.has("generate-line-info")) {
      invocation_.warnings.emplace_back("'--device-debug (-G)' overrides '--generate-line-info (-lineinfo)'");
      remove("generate-line-info");
    }
  }

  void remove(OptionName name) {
    std::erase_if(invocation_.arguments, [&](const Argument& argument) { return argument.option == name.option; });
  }

  void check_combinations() const {
    const Invocation& call = invocation_;
    if (call.has("device-c") && !call.relocatable()) {
      throw Error("'--device-c (-dc)' is not compatible with '--relocatable-device-code=false (-rdc=false)'");
    }
    if (call.has("device-w") && call.relocatable()) {
      throw Error("'--device-w (-dw)' is not compatible with '--relocatable-device-code=true (-rdc=true)'");
    }
    if (call.phase() == Phase::library && (call.has("link") || call.has("run"))) {
      throw Error("More than one compilation phase specified");
    }
    if (call.has("dependency-output") && !call.writes_dependencies() && call.phase() != Phase::dependencies) {
      throw Error("Option '--dependency-file' requires one of '-M', '-MM', '-MD' or '-MMD' to be specified");
    }
    if (call.phase() == Phase::preprocess && call.writes_dependencies()) {
      throw Error("Option '--preprocess (-E)' cannot be combined with '-MD' or '-MMD'");
    }
  }

  Invocation invocation_;
  std::vector<Unknown> unknown_;
  bool asks_for_text_ = false;
  int options_files_ = 0;
  std::size_t options_bytes_ = 0;
};

}  // namespace

Invocation parse(const Words& words) { return Parser().parse(words); }

Words with_environment_flags(const Words& words) {
  return split_environment_flags(environment("NVCC_PREPEND_FLAGS")) + words +
         split_environment_flags(environment("NVCC_APPEND_FLAGS"));
}

}  // namespace cuferry::driver
