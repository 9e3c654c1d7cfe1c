// HIP has the same names for half precision.
#pragma once

#include <hip/hip_fp16.h>
