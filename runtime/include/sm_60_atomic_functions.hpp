/* Kept for programs that include it. */
#include "sm_60_atomic_functions.h"
