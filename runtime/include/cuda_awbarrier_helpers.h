/* Kept for programs that include it. */
#include "cuda_awbarrier_primitives.h"
