/* Kept for programs that include it. NVIDIA's checks the host compiler, which is not restricted here. */
#include "host_defines.h"
