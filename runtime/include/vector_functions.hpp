/* Kept for programs that include it. */
#include "vector_functions.h"
