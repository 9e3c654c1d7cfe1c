/* Kept for programs that include it. */
#include "sm_61_intrinsics.h"
