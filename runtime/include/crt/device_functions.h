/* Another path by which programs include this header. */
#include "../device_functions.h"
