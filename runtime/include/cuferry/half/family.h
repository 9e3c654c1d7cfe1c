// All that half and bfloat16 have in common. cuda_fp16.h and cuda_bf16.h each include this once, having defined:
//   __CUFERRY_ONE, __CUFERRY_PAIR          the two types, and with _RAW their plain structs
//   __CUFERRY_OTHER                        the other family's single type
//   __CUFERRY_FORMAT                       the format, from formats.h
//   __CUFERRY_NAME(before, after)          a name with the family's word in the middle
//   __CUFERRY_NAME2(before, between, after)  the same with that word twice
//   __CUFERRY_CONVERSIONS, __CUFERRY_ONE_OPERATORS, __CUFERRY_PAIR_OPERATORS   0 or 1

#include "types.h"

#include "conversions.h"

#include "arithmetic.h"

#include "operators.h"
#ifdef __CUDACC__
#include "device.h"
#endif

#undef __CUFERRY_ONE
#undef __CUFERRY_PAIR
#undef __CUFERRY_ONE_RAW
#undef __CUFERRY_PAIR_RAW
#undef __CUFERRY_OTHER
#undef __CUFERRY_FORMAT
#undef __CUFERRY_NAME
#undef __CUFERRY_NAME2
#undef __CUFERRY_CONVERSIONS
#undef __CUFERRY_ONE_OPERATORS
#undef __CUFERRY_PAIR_OPERATORS
