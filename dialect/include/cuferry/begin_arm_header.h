// clang's headers for Arm ask for macros that g++ lacks, and that source therefore does not see. Without the first,
// arm_neon.h would number the lanes of a vector backwards. end_arm_header.h hides them again.
#pragma clang system_header

#pragma push_macro("__LITTLE_ENDIAN__")
#pragma push_macro("__ARM_ACLE")
#pragma push_macro("__ARM_FEATURE_DIRECTED_ROUNDING")
#pragma push_macro("__ARM_FEATURE_LDREX")
#undef __LITTLE_ENDIAN__
#undef __ARM_ACLE
#undef __ARM_FEATURE_DIRECTED_ROUNDING
#undef __ARM_FEATURE_LDREX

#define __LITTLE_ENDIAN__ 1
#define __ARM_ACLE 200
#define __ARM_FEATURE_DIRECTED_ROUNDING 1
#define __ARM_FEATURE_LDREX 0xf
