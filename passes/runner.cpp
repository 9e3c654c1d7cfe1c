// A pass has fired if the text of its unit has changed, so no pass can claim more or less than it did.
#include "passes/runner.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Timer.h>
#include <llvm/Support/raw_ostream.h>

namespace cuferry::passes {
namespace {

using namespace llvm;

const Pass& registered(StringRef name) {
  const Pass* pass = find_pass(name);
  if (!pass) reportFatalInternalError("the pass '" + name + "' is not in the registry");
  return *pass;
}

Error unknown_pass(StringRef name) {
  return createStringError("no pass is named '" + name + "'; `cuferry-lower list` prints the names");
}

template <class Unit>
std::string text_of(const Unit& unit) {
  std::string text;
  raw_string_ostream(text) << unit;
  return text;
}

StringRef subject_of(const Module& module) { return module.getSourceFileName(); }
StringRef subject_of(const Function& function) { return function.getName(); }

bool is_broken(const Module& module) { return verifyModule(module, &errs()); }
bool is_broken(const Function& function) { return verifyFunction(function, &errs()); }

}  // namespace

Runner::~Runner() {
  if (!times_) return;
  TimerGroup::printAll(errs());
  TimerGroup::clearAll();
}

Error Runner::configure(StringRef settings) {
  for (const StringRef setting : split(settings, ',')) {
    const auto [key, name] = setting.split('=');
    const bool skips = key == "skip";
    if (setting == "report") {
      reports_ = true;
    } else if (setting == "verify") {
      verifies_ = true;
    } else if (setting == "time") {
      times_ = true;
    } else if (!skips && key != "print-after") {
      if (setting.empty()) continue;
      return createStringError("'" + setting + "' is none of report, time, verify, skip=NAME and print-after=NAME");
    } else if (name == "all") {
      for (const Pass& pass : registry()) {
        if (!skips || pass.kind == Kind::optimisation) (skips ? skipped_ : printed_).insert(&pass);
      }
    } else if (const Pass* pass = find_pass(name); !pass) {
      return unknown_pass(name);
    } else if (skips && pass->kind == Kind::required) {
      return createStringError("the pass '" + name + "' is required, so it cannot be skipped");
    } else {
      (skips ? skipped_ : printed_).insert(pass);
    }
  }
  return Error::success();
}

Error Runner::configure_from_environment() {
  if (Error error = configure(sys::Process::GetEnv("CUFERRY_PASSES").value_or(""))) {
    return createStringError("CUFERRY_PASSES: " + toString(std::move(error)));
  }
  return Error::success();
}

Error Runner::run_only(StringRef names) {
  Passes kept;
  for (const StringRef name : split(names, ',')) {
    const Pass* pass = find_pass(name);
    if (!pass) return unknown_pass(name);
    kept.insert(pass);
  }
  for (const Pass& pass : registry()) {
    if (!kept.contains(&pass)) skipped_.insert(&pass);
  }
  return Error::success();
}

bool Runner::allows(StringRef name) const { return !skipped_.contains(&registered(name)); }

template <class Unit>
bool Runner::run_on(StringRef name, Unit& unit, function_ref<void(Unit&)> pass) {
  if (!allows(name)) return false;
  const std::string before = reports_ ? text_of(unit) : "";
  {
    const NamedRegionTimer timer(name, name, "cuferry", "cuferry's passes", times_);
    pass(unit);
  }
  if (reports_ && text_of(unit) != before) report(name, subject_of(unit));
  if (printed_.contains(&registered(name))) errs() << ("; after " + name + "\n" + text_of(unit)).str();
  if (verifies_ && is_broken(unit)) reportFatalInternalError("the pass '" + name + "' left invalid IR");
  return true;
}

bool Runner::run(StringRef name, Module& module, function_ref<void(Module&)> pass) {
  return run_on(name, module, pass);
}

bool Runner::run(StringRef name, Function& function, function_ref<void(Function&)> pass) {
  return run_on(name, function, pass);
}

bool Runner::choose(StringRef name, const Function& function) {
  if (!allows(name)) return false;
  if (reports_) report(name, function.getName());
  return true;
}

// The line is written whole, since the steps of a build share their standard error.
void Runner::report(StringRef name, StringRef subject) {
  const std::string line = ("fired " + name + ": " + subject + "\n").str();
  if (reported_.insert(line).second) errs() << line;
}

}  // namespace cuferry::passes
