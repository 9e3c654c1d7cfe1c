// The bulk copies that go through a tensor map or reduce. lowering/math/library/tensor_maps.cpp moves the bytes.
#pragma once

#include "lowering/ptx/emitter.hpp"

namespace cuferry::lowering::ptx {

// Each takes the operands that say what to copy. The first returns the bytes that arrive in shared memory, or null for
// a copy out of it. An im2col load has its offsets after the barrier.
Value* copy_tensor(Emitter& e, bool reduces);
void reduce_bytes(Emitter& e, Value* destination, Value* source, Value* size);

}  // namespace cuferry::lowering::ptx
