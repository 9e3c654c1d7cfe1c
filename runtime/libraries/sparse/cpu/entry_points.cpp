// The entry points of the routines that take bare arrays, on the processor.
#include "runtime/libraries/sparse/cpu/routines.hpp"

#include "via/cusparse.def"
