/* Kept for programs that include it. A CUDA source file has its functions from the start. */
#include "builtin_types.h"
