// cuferry doctor: checks the chosen target end to end. Every failure comes with its remedy.
#include "driver/commands/commands.hpp"
#include "driver/commands/json_output.hpp"
#include "driver/run/process.hpp"
#include "driver/support/error.hpp"
#include "driver/toolkit/discovery.hpp"
#include "driver/toolkit/maker.hpp"

namespace cuferry::driver {
namespace {

struct Check {
  std::string name;
  /// "ok", "failed", "skipped", or "warning" for what only some projects need.
  std::string status;
  std::string detail;
  std::string remedy;
};

void to_json(nlohmann::json& json, const Check& check) {
  json = {{"name", check.name}, {"status", check.status}, {"detail", check.detail}, {"remedy", check.remedy}};
}

class Examination {
 public:
  explicit Examination(const Home& home) : home_(home) {}

  void run(const Words& choice) {
    try {
      toolkit_ = choice.empty() ? current_toolkit(home_) : provide_toolkit(home_, choice.front());
      const Catalog catalog = home_.catalog(toolkit_.user_folders);
      toolchain_ = Toolchain::load(catalog, toolkit_.target);
      FlagMap::load(catalog, toolchain_.flag_map);
      variables_ = placeholder_values(home_, toolkit_, toolchain_);
      pass("toolkit", toolkit_.root.string() + ", CUDA " + toolkit_.cuda_version);
      pass("compiler", find_compiler(toolchain_, variables_));
    } catch (const Error& error) {
      checks_.push_back(
          {"toolkit", "failed", error.what(), "Mend that, or choose another: `cuferry targets` lists them."});
      return;
    }
    check_surroundings();
    if (check_program("g++", "failed", "Install g++.")) check_self_test();
  }

  const std::string& target() const { return toolkit_.target; }
  const std::vector<Check>& checks() const { return checks_; }

 private:
  void pass(const std::string& name, const std::string& detail) { checks_.push_back({name, "ok", detail}); }

  bool check_program(const std::string& name, const std::string& severity, const std::string& remedy) {
    const auto program = find_program(name);
    checks_.push_back(program ? Check{name, "ok", *program} : Check{name, severity, "not in PATH", remedy});
    return program.has_value();
  }

  void check_llvm_tool(const std::string& name, const std::string& tool, const std::string& purpose) {
    try {
      require_llvm_tool(home_, tool, purpose);
      pass(name, "present");
    } catch (const Error& error) {
      checks_.push_back({name, "warning", "absent", error.what()});
    }
  }

  void check_surroundings() {
    const auto first = find_program("nvcc");
    if (first && fs::equivalent(*first, nvcc())) {
      pass("PATH", "this toolkit's nvcc comes first");
    } else {
      checks_.push_back({"PATH", "warning", first ? "nvcc is " + first->string() : "there is no nvcc",
                         "Run `source env.sh " + toolkit_.target + "`."});
    }
    for (const Toolchain::Component& component : toolchain_.notes.components) {
      std::string file = expand(component.file, variables_);
      for (std::string other : component.elsewhere) {
        const std::size_t end = other.find('/');
        if (other.starts_with('$')) other.replace(0, end, environment(other.substr(1, end - 1)));
        if (is_present(other)) file = other;
      }
      checks_.push_back(is_present(file) ? Check{component.name, "ok", file}
                                         : Check{component.name, "warning", file + " is absent", component.remedy});
    }
    check_llvm_tool("source rewrite", "cuferry-rewrite", "the rewrite for vendors' compilers");
    check_llvm_tool("cuferry check", "cuferry-check", "the search for porting hazards");
    check_program("bwrap", "warning", "Install bubblewrap, which `cuferry run` needs.");
  }

  void check_self_test() {
    const HeldSignals signals;
    const TemporaryFolder scratch;
    const std::string program = scratch.path() / "self-test";
    const Captured built = capture({nvcc(), home_.data_folder() / "self_test.cu", "-o", program});
    if (!built.succeeded) {
      checks_.push_back({"build", "failed", built.errors,
                         "Run scripts/setup and rebuild cuferry. If it persists, report `cuferry doctor --json`."});
      return;
    }
    pass("build", "a test program compiles and links");
    if (!hardware_is_present(toolchain_)) {
      checks_.push_back({"run", "skipped", "no device of this target is here",
                         "Run this where the device is, or choose `source env.sh cpu`."});
      return;
    }
    const Captured ran = capture({program});
    if (ran.succeeded && ran.output.ends_with("PASSED\n")) {
      pass("run", ran.output.substr(0, ran.output.find('\n')));
    } else {
      checks_.push_back({"run", "failed", ran.output + ran.errors,
                         "Check that the device's driver is loaded, is as new as the SDK and may be used by you, and "
                         "name the device's architecture: `source env.sh TARGET:ARCH`."});
    }
  }

  fs::path nvcc() const { return toolkit_.root / "bin/nvcc"; }

  const Home& home_;
  Toolkit toolkit_;
  Toolchain toolchain_;
  Variables variables_;
  std::vector<Check> checks_;
};

}  // namespace

int doctor_command(const Home& home, Words words) {
  const bool as_json = take_json_flag(words);
  if (words.size() > 1) throw Error("usage: cuferry doctor [--json] [TARGET]");
  Examination examination(home);
  examination.run(words);
  const bool healthy = std::ranges::count(examination.checks(), "failed", &Check::status) == 0;
  if (as_json) {
    print_json({{"version", 1},
                {"cuferry", CUFERRY_VERSION},
                {"target", examination.target()},
                {"ok", healthy},
                {"checks", examination.checks()}});
    return healthy ? 0 : 1;
  }
  if (!examination.target().empty()) print("Target " + examination.target() + "\n");
  for (Check check : examination.checks()) {
    check.status.resize(8, ' ');
    print(check.status + check.name + ": " + check.detail + (check.remedy.empty() ? "" : "\n        " + check.remedy) +
          "\n");
  }
  return healthy ? 0 : 1;
}

}  // namespace cuferry::driver
