/* Kept for programs that include it. */
#include "sm_20_atomic_functions.h"
