/* Kept for programs that include it. */
#include "device_atomic_functions.h"
