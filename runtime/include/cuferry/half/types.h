// The single and the paired type of a 16-bit family. A part of family.h.

#define __CUFERRY_MEMBER __host__ __device__ __CUFERRY_INLINE
#define __CUFERRY_FROM(T) \
  __CUFERRY_MEMBER __CUFERRY_ONE(T __value) : __x(__cuferry::narrowed_bits<__CUFERRY_FORMAT>(__value)) {}
#define __CUFERRY_ASSIGN_FROM(T) \
  __CUFERRY_MEMBER __CUFERRY_ONE& operator=(T __value) { return *this = __CUFERRY_ONE(__value); }
#define __CUFERRY_TO(T) \
  __CUFERRY_MEMBER operator T() const { return __cuferry::to_integer<T>(__CUFERRY_FORMAT::decode_bits(__x)); }

struct __CUFERRY_OTHER;

struct __align__(2) __CUFERRY_ONE {
  // libcu++ reaches for this member by name.
  unsigned short __x;

  __CUFERRY_ONE() = default;
  __CUFERRY_MEMBER constexpr __CUFERRY_ONE(const __CUFERRY_ONE_RAW& __raw) : __x(__raw.x) {}
  __CUFERRY_MEMBER __CUFERRY_ONE& operator=(const __CUFERRY_ONE_RAW& __raw) { return *this = __CUFERRY_ONE(__raw); }
  __CUFERRY_MEMBER volatile __CUFERRY_ONE& operator=(const __CUFERRY_ONE_RAW& __raw) volatile {
    __x = __raw.x;
    return *this;
  }
  __CUFERRY_MEMBER volatile __CUFERRY_ONE& operator=(const volatile __CUFERRY_ONE_RAW& __raw) volatile {
    __x = __raw.x;
    return *this;
  }
  __CUFERRY_MEMBER operator __CUFERRY_ONE_RAW() const { return {__x}; }
  __CUFERRY_MEMBER operator __CUFERRY_ONE_RAW() const volatile { return {__x}; }

#if __CUFERRY_CONVERSIONS
  __host__ __device__ explicit inline __CUFERRY_ONE(__CUFERRY_OTHER __value);
  __CUFERRY_MEMBER operator float() const { return __CUFERRY_FORMAT::decode_bits(__x); }
  __CUFERRY_MEMBER constexpr operator bool() const { return (__x & 0x7fff) != 0; }

  // Programs depend on which conversions are ambiguous and which are not, so these are exactly NVIDIA's sets.
  __CUFERRY_FROM(float)
  __CUFERRY_FROM(double)
  __CUFERRY_FROM(short)
  __CUFERRY_FROM(unsigned short)
  __CUFERRY_FROM(int)
  __CUFERRY_FROM(unsigned)
  __CUFERRY_FROM(long)
  __CUFERRY_FROM(unsigned long)
  __CUFERRY_FROM(long long)
  __CUFERRY_FROM(unsigned long long)

  __CUFERRY_ASSIGN_FROM(float)
  __CUFERRY_ASSIGN_FROM(double)
  __CUFERRY_ASSIGN_FROM(short)
  __CUFERRY_ASSIGN_FROM(unsigned short)
  __CUFERRY_ASSIGN_FROM(int)
  __CUFERRY_ASSIGN_FROM(unsigned)
  __CUFERRY_ASSIGN_FROM(long long)
  __CUFERRY_ASSIGN_FROM(unsigned long long)

  __CUFERRY_TO(char)
  __CUFERRY_TO(signed char)
  __CUFERRY_TO(unsigned char)
  __CUFERRY_TO(short)
  __CUFERRY_TO(unsigned short)
  __CUFERRY_TO(int)
  __CUFERRY_TO(unsigned)
  __CUFERRY_TO(long)
  __CUFERRY_TO(unsigned long)
  __CUFERRY_TO(long long)
  __CUFERRY_TO(unsigned long long)
#endif
};

struct __align__(4) __CUFERRY_PAIR {
  __CUFERRY_ONE x, y;

  __CUFERRY_PAIR() = default;
  __CUFERRY_MEMBER constexpr __CUFERRY_PAIR(const __CUFERRY_ONE& __low, const __CUFERRY_ONE& __high)
      : x(__low), y(__high) {}
  __CUFERRY_MEMBER __CUFERRY_PAIR(const __CUFERRY_PAIR_RAW& __raw)
      : x(__CUFERRY_ONE_RAW{__raw.x}), y(__CUFERRY_ONE_RAW{__raw.y}) {}
  __CUFERRY_MEMBER operator __CUFERRY_PAIR_RAW() const { return {x.__x, y.__x}; }
};

// The library computes through these two, which exist whichever conversions a program has turned off.
namespace __cuferry {
__CUFERRY_HOST_DEVICE float widened(__CUFERRY_ONE __a) { return __CUFERRY_FORMAT::decode_bits(__a.__x); }
template <Rounding _Mode = Rounding::__rn, class _Number>
__CUFERRY_HOST_DEVICE __CUFERRY_ONE __CUFERRY_NAME(narrowed_to_, )(_Number __x) {
  return __CUFERRY_ONE_RAW{narrowed_bits<__CUFERRY_FORMAT, _Mode>(__x)};
}
}  // namespace __cuferry

#undef __CUFERRY_MEMBER
#undef __CUFERRY_FROM
#undef __CUFERRY_ASSIGN_FROM
#undef __CUFERRY_TO
