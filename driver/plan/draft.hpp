// A plan in the making, with what every part of planning shares.
#pragma once

#include <set>

#include "driver/plan/inputs.hpp"
#include "driver/plan/plan.hpp"
#include "driver/plan/selection.hpp"
#include "driver/plan/translation.hpp"

namespace cuferry::driver {

/// A file, and the steps after which it exists.
struct Product {
  std::string path;
  StepIds after;
};

/// Several files, and the steps after which all exist.
struct Products {
  Words paths;
  StepIds after;

  void add(const Products& more) {
    append(paths, more.paths);
    after.insert(after.end(), more.after.begin(), more.after.end());
  }
  void add(const std::string& path, const StepIds& steps = {}) { add(Products{{path}, steps}); }
};

/// One source file on its way through the plan.
struct Unit {
  Input input;
  /// Where the text is: the input itself, or a copy of the standard input.
  Product text;
  /// Intermediate files are named by adding a suffix to this.
  std::string prefix;
  /// Where the result goes. "-" is the standard output.
  std::string output;
  /// Make rules that the unit's steps write, if asked to; they are merged afterwards.
  Products rules;
};

struct Draft {
  Draft(const Invocation& call, const Context& facts);

  const Invocation& invocation;
  const Context& context;
  const Translation translation;
  const Selection selection;
  Plan plan;

  /// A prefix for intermediate files that no other has.
  std::string new_prefix(const std::string& stem);
  /// A command of the driver's own: see driver/commands/step.cpp.
  Words own_command(const std::string& name) const { return {context.home.program(), "step", name}; }

  /// What nvcc defines in every source, .c and .cpp too.
  Words version_macros() const;
  Words include_flags() const;
  Words library_path_flags() const;

  /// Flags that make a compiler write one of the unit's Make rules under -MD or -MMD; else none.
  Words rule_flags(Unit& unit, const std::string& label) const;
  /// Flags that make a compiler write nothing but such a rule: of all headers, unless under -MM.
  Words only_rule_flags(Unit& unit, const std::string& label) const;

 private:
  std::set<std::string> stems_;
};

/// The toolkit's folders as nvcc's -v output lists them.
Words toolkit_include_flags(const Toolkit& toolkit);
Words toolkit_system_include_flags(const Toolkit& toolkit);
Words toolkit_library_flags(const Toolkit& toolkit);

}  // namespace cuferry::driver
