// Puts clang's diagnostics in NVRTC's form, since programs read them: jitify finds missing headers that way.
#pragma once

#include <string>

namespace cuferry::driver {

std::string in_nvrtc_form(const std::string& diagnostics, const std::string& program_name);

std::string with_all_replaced(std::string text, const std::string& old, const std::string& replacement);

}  // namespace cuferry::driver
