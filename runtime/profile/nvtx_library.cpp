// libnvToolsExt: the headers' functions as symbols, for callers that declare them by themselves, as Fortran does.
#define __CUFERRY_NVTX_FUNCTION
#include "runtime/include/nvtx3/nvToolsExt.h"
#include "runtime/include/nvtx3/nvToolsExtCuda.h"
#include "runtime/include/nvtx3/nvToolsExtCudaRt.h"
