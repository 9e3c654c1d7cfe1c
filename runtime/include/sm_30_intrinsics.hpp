/* Kept for programs that include it. */
#include "sm_30_intrinsics.h"
