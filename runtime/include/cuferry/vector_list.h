/* The table of CUDA's vector types, from which their definitions and make_ functions are expanded. */
#pragma once

/* X(name, element, alignment of the two-element type, alignment of the four-element type) */
#define __CUFERRY_VECTOR_FAMILIES(X)       \
  X(char, signed char, 2, 4)               \
  X(uchar, unsigned char, 2, 4)            \
  X(short, short, 4, 8)                    \
  X(ushort, unsigned short, 4, 8)          \
  X(int, int, 8, 16)                       \
  X(uint, unsigned int, 8, 16)             \
  X(long, long, 16, 16)                    \
  X(ulong, unsigned long, 16, 16)          \
  X(longlong, long long, 16, 16)           \
  X(ulonglong, unsigned long long, 16, 16) \
  X(float, float, 8, 16)                   \
  X(double, double, 16, 16)

/* X(name, element): the families whose four-element type also comes with its alignment in its name. */
#define __CUFERRY_WIDE_VECTOR_FAMILIES(X) \
  X(long, long)                           \
  X(ulong, unsigned long)                 \
  X(longlong, long long)                  \
  X(ulonglong, unsigned long long)        \
  X(double, double)
