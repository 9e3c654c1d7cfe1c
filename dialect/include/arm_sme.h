// Stands before clang's header of this name, which needs some of clang's own macros.
#pragma clang system_header

#include <cuferry/begin_arm_header.h>

#include_next <arm_sme.h>

#include <cuferry/end_arm_header.h>
