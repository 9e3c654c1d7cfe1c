/* Another path by which programs include this header. */
#include "../math_functions.h"
