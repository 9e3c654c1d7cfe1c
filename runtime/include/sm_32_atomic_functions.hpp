/* Kept for programs that include it. */
#include "sm_32_atomic_functions.h"
