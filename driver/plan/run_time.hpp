// Plans for programs that compile or link while they run. Only targets on the lowering route have them.
#pragma once

#include "driver/plan/draft.hpp"

namespace cuferry::driver {

/// Where the results go. An empty path asks for none.
struct ModuleFiles {
  /// The module, which carries its IR. Relocatable code is that IR alone.
  std::string image;
  /// The same as text, which stands for PTX.
  std::string text;
  /// The lowered names, one a line.
  std::string names;
};

/// `flags` are for the device pass, which writes the unit's prefix followed by ".bc".
void plan_run_time_compilation(Draft& draft, Unit& unit, const Words& flags, const ModuleFiles& files);
void plan_run_time_link(Draft& draft, const Words& inputs, const ModuleFiles& files);
/// The last `lazy_count` inputs give only what the others need.
void plan_nvvm_compilation(Draft& draft, const Words& inputs, std::size_t lazy_count, const std::string& image);
/// Writes the text of an image that is there. Only with `as_listing` does it have instructions, and then it may fail.
void plan_module_text(Draft& draft, const ModuleFiles& files, bool as_listing);
/// Only reads the input, for the sake of its errors.
void plan_input_check(Draft& draft, const std::string& input);

}  // namespace cuferry::driver
