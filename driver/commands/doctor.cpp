// cuferry doctor: checks the chosen target end to end. Every failure comes with its remedy.
#include "driver/commands/commands.hpp"
#include "driver/commands/json_output.hpp"
#include "driver/commands/self_tests.hpp"
#include "driver/support/error.hpp"
#include "driver/toolkit/discovery.hpp"
#include "driver/toolkit/maker.hpp"

namespace cuferry::driver {
namespace {

void print_check(Check check) {
  check.status.resize(8, ' ');
  const Words lines = split(check.detail, '\n') + split(check.remedy, '\n');
  print(check.status + check.name + ": " + join(lines, "\n        ") + "\n");
}

fs::path self_tests(const Home& home) { return home.data_folder() / "self-tests"; }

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

  /// What a reader of the report needs to know of the machine.
  void describe_machine() {
    const auto note = [&](const std::string& name, const Words& command) {
      const Captured answer = capture(command);
      if (answer.succeeded) pass(name, join(split(answer.output, '\n'), "; "));
    };
    note("system", {"uname", "-srm"});
    note("compiler's version", {find_compiler(toolchain_, variables_), "--version"});
    if (!toolkit_.architectures.empty()) pass("architectures", join(toolkit_.architectures, ", "));
    for (const Device& device : find_devices(toolchain_, variables_)) pass("device", device.description);
  }

  void run_self_test(const std::string& name) {
    checks_.push_back(SelfTests(self_tests(home_), nvcc()).run(name, !has("run", "skipped")));
  }

  bool has(const std::string& name, const std::string& status) const {
    return std::ranges::any_of(checks_, [&](const Check& one) { return one.name == name && one.status == status; });
  }
  bool is_healthy() const { return std::ranges::count(checks_, "failed", &Check::status) == 0; }
  const std::string& target() const { return toolkit_.target; }
  const std::vector<Check>& checks() const { return checks_; }

  nlohmann::json report() const {
    nlohmann::json rows;
    for (const auto& [name, status, detail, remedy] : checks_) {
      rows.push_back({{"name", name}, {"status", status}, {"detail", detail}, {"remedy", remedy}});
    }
    return {{"version", 1}, {"cuferry", CUFERRY_VERSION}, {"target", target()}, {"ok", is_healthy()}, {"checks", rows}};
  }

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
      const std::string file = find_component(component, variables_);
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
    const Captured built = capture({nvcc(), self_tests(home_) / "first.cu", "-o", program});
    if (!built.succeeded) {
      checks_.push_back({"build", "failed", built.errors,
                         "Run scripts/setup and rebuild cuferry. If it persists, report `cuferry doctor --json`."});
      return;
    }
    pass("build", "a test program compiles and links");
    // A device may be there under a name that the toolchain file does not know.
    const Captured ran = capture({program});
    if (ran.succeeded && ran.output.ends_with("PASSED\n")) {
      pass("run", ran.output.substr(0, ran.output.find('\n')));
    } else if (!hardware_is_present(toolchain_)) {
      checks_.push_back({"run", "skipped", "no device of this target is here",
                         "Run this where the device is, or choose `source env.sh cpu`."});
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

struct Request {
  bool as_json = false;
  /// The self-tests of --full.
  Words programs;
  std::string report_file;
  Words choice;
};

Request read_request(const Home& home, Words words) {
  Request request{.as_json = take_json_flag(words)};
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--full" || word->starts_with("--full=")) {
      const Words known = SelfTests::names(self_tests(home));
      const Words named = split(word->substr(std::min(word->size(), sizeof "--full")), ',');
      for (const std::string& name : named) {
        if (!contains(known, name)) throw Error("There is no self-test '" + name + "'; there are " + join(known, ", "));
      }
      request.programs = named.empty() ? known : named;
      if (request.report_file.empty() && named.empty()) request.report_file = "cuferry-report.json";
    } else if (*word == "-o" && word + 1 != words.end()) {
      request.report_file = *++word;
    } else if (word->starts_with('-') || !request.choice.empty()) {
      throw Error("usage: cuferry doctor [--json] [--full[=NAME,...]] [-o FILE] [TARGET]");
    } else {
      request.choice = {*word};
    }
  }
  if (request.report_file == "-") request = {true, request.programs, "", request.choice};
  return request;
}

}  // namespace

int doctor_command(const Home& home, Words words) {
  const Request request = read_request(home, std::move(words));
  Examination examination(home);
  examination.run(request.choice);
  if (!request.as_json && !examination.target().empty()) print("Target " + examination.target() + "\n");
  Words pending = examination.has("build", "ok") ? request.programs : Words{};
  if (!pending.empty()) examination.describe_machine();
  // A program may take the machine down, so the report is written before each, with those that are still to run.
  for (std::size_t printed = 0;; pending.erase(pending.begin())) {
    while (!request.as_json && printed < examination.checks().size()) print_check(examination.checks()[printed++]);
    nlohmann::json report = examination.report();
    if (!pending.empty()) report.update({{"ok", false}, {"unfinished", pending}});
    if (!request.report_file.empty()) write_file(request.report_file, json_text(report));
    if (pending.empty()) break;
    examination.run_self_test(pending.front());
  }
  if (request.as_json) print_json(examination.report());
  if (!request.as_json && !request.report_file.empty()) print("The report is in " + request.report_file + "\n");
  return examination.is_healthy() ? 0 : 1;
}

}  // namespace cuferry::driver
