/* Kept for programs that include it. */
#include "sm_20_intrinsics.h"
