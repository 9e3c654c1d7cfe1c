/* Kept for programs that include one part of the device API. */
#include "curand_kernel.h"
