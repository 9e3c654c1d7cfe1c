// Counting the points of a block or a grid.
#pragma once

#include "../../vector_types.h"

namespace __cuferry {
__CUFERRY_DEVICE unsigned long long volume_of(dim3 __size) {
  return (unsigned long long)__size.x * __size.y * __size.z;
}
__CUFERRY_DEVICE unsigned long long linear_index(dim3 __index, dim3 __size) {
  return ((unsigned long long)__index.z * __size.y + __index.y) * __size.x + __index.x;
}
}  // namespace __cuferry
