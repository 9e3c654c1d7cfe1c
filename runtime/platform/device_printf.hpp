// Formats what a kernel prints.
#pragma once

#include <string>

namespace cuferry::runtime {

// `arguments` holds the promoted values one after another, each aligned to its size. Appends the text to `output`
// and returns what CUDA's printf does: the number of arguments used.
int format_device_printf(std::string& output, const char* format, const void* arguments);

}  // namespace cuferry::runtime
