/* Another path by which programs include this header. */
#include "../host_config.h"
