// The linear parts of XORWOW and MRG32k3a, from which the build also computes their tables of jumps.
#pragma once

#include "common.h"

namespace __cuferry {

__CUFERRY_RAND void xorshift_step(unsigned (&__state)[5]) {
  const unsigned __oldest = __state[0] ^ __state[0] >> 2, __newest = __state[4];
  for (int __i = 0; __i < 4; ++__i) __state[__i] = __state[__i + 1];
  __state[4] = __newest ^ __newest << 4 ^ __oldest ^ __oldest << 1;
}

constexpr unsigned long long __mrg_modulus_1 = 4294967087, __mrg_modulus_2 = 4294944443;

// Each component holds its last three values, the oldest first.
__CUFERRY_RAND void mrg_step(unsigned (&__first)[3], unsigned (&__second)[3]) {
  const unsigned __next_1 = (1403580ULL * __first[1] + 810728 * (__mrg_modulus_1 - __first[0])) % __mrg_modulus_1;
  const unsigned __next_2 = (527612ULL * __second[2] + 1370589 * (__mrg_modulus_2 - __second[0])) % __mrg_modulus_2;
  __first[0] = __first[1], __first[1] = __first[2], __first[2] = __next_1;
  __second[0] = __second[1], __second[1] = __second[2], __second[2] = __next_2;
}

// Applies the matrix with these columns to a component.
template <unsigned long long _Modulus>
__CUFERRY_RAND void mrg_transform(const unsigned (&__columns)[3][3], unsigned (&__state)[3]) {
  unsigned long long __sum[3] = {0, 0, 0};
  for (int __column = 0; __column < 3; ++__column) {
    const unsigned long long __weight = __state[__column];
    for (int __i = 0; __i < 3; ++__i) __sum[__i] = (__sum[__i] + __weight * __columns[__column][__i]) % _Modulus;
  }
  for (int __i = 0; __i < 3; ++__i) __state[__i] = static_cast<unsigned>(__sum[__i]);
}

}  // namespace __cuferry
