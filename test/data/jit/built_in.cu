// What NVRTC has built in, and what it leaves for programs to define. NVIDIA's NVRTC compiles this too.
#if !defined(__CUDACC_RTC__) || !defined(__CUDACC__) || __CUDA_ARCH__ != 800 || __CUDACC_VER_MAJOR__ < 12 || \
    __cplusplus != 201703L || !defined(CUDART_VERSION) || !defined(__LP64__)
#error a macro is missing
#endif
#if defined(__NVCC__) || defined(__GNUC__) || defined(__clang__) || defined(__linux__) || defined(linux) || \
    defined(__x86_64__) || defined(INT_MAX) || defined(M_PI) || defined(INFINITY) || defined(offsetof)
#error a macro is too many
#endif

typedef long long int64_t;
typedef unsigned long long uint64_t;
typedef char FILE, time_t, uint;
namespace std {
template <class, class>
struct is_same {
  static const bool value = false;
};
template <class T>
struct is_same<T, T> {
  static const bool value = true;
};
}  // namespace std
__device__ int strlen(const char* text) { return *text ? 1 + strlen(text + 1) : 0; }

#define HAS_TYPE(call, T) static_assert(std::is_same<decltype(call), T>::value, #call)

struct Pair {
  int first, second;
};

extern "C" __global__ void compute(int* result) {
  const float x = 2 + threadIdx.x;
  HAS_TYPE(sqrt(x), float);
  HAS_TYPE(sin(x), float);
  HAS_TYPE(abs(x), float);
  HAS_TYPE(pow(x, 2), float);
  HAS_TYPE(fmod(x, 2), float);
  HAS_TYPE(copysign(x, 2.0), double);
  HAS_TYPE(isnan(x), int);
  HAS_TYPE(size_t() + ptrdiff_t() + clock_t(), unsigned long);
  assert(result != NULL);
  int sum = 0;
  for (const int term : std::initializer_list<int>{1, 2, 3}) sum += term;
  Pair* pair = new Pair{std::move(sum), int(pow(-x, 3))};
  new (&pair->second) int(pair->second * 2);
  // 6 - 16 + 4 + 3 + 7 + 38
  *result = pair->first + pair->second + strlen("four") + int(abs(-1.5f * x)) + make_int2(1, 7).y +
            __shfl_sync(1, max(38, isfinite(x)), 0);
  delete pair;
}
