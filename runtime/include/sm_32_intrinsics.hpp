/* Kept for programs that include it. */
#include "sm_32_intrinsics.h"
