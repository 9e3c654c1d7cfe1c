// Undoes begin_arm_header.h.
#pragma clang system_header

#pragma pop_macro("__LITTLE_ENDIAN__")
#pragma pop_macro("__ARM_ACLE")
#pragma pop_macro("__ARM_FEATURE_DIRECTED_ROUNDING")
#pragma pop_macro("__ARM_FEATURE_LDREX")
