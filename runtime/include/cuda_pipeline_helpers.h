/* Kept for programs that include it. */
#include "cuda_pipeline_primitives.h"
