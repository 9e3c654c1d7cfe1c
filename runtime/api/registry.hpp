// The modules that are part of the program. Each is loaded into a context when that first uses it.
#pragma once

#include "runtime/api/module.hpp"

namespace cuferry::runtime {

struct Reference;

std::vector<const char*> registered_images();
void forget_registered_modules(Context& context);

// These may block. A kernel is named by its host stub or by a handle.
std::shared_ptr<Function> find_kernel(const void* kernel);
Variable find_symbol(const void* symbol);
std::shared_ptr<Reference> find_reference(const void* on_host, bool is_surface);

}  // namespace cuferry::runtime
