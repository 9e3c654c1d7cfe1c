// The half of spelling_variants.cu that must be rewritten in a header.
#pragma once

#define LAUNCH(kernel, ...) kernel << <1, \
                                      4>> >(__VA_ARGS__)
#define OPEN << <
#define CLOSE >> >
#define GRID {2, 3}
#define READ_REGISTER(name, value) asm volatile("mov.u32 %0, %" #name ";" : "=r"(value))
#define LANE "%laneid"
#define INPUT(value) "r"(value)
#define UNROLL _Pragma("unroll")
#define UNROLL_TWICE #pragma unroll 2
#define EACH(i, n) for (int i = 0; i < n; ++i)
#define PRAGMA(...) _Pragma(#__VA_ARGS__)

template <int Step> __global__ void count(int *out) { atomicAdd(out, Step); }
template <class T> struct Threads { static constexpr int value = sizeof(T); };
template <class T> constexpr int threads = sizeof(T);

template <class T> void launch_in_template(int *out) {
  count<sizeof(T)> << <1, Threads<Threads<Threads<T>>>::value>> >(out);
  count<10> << <{1, 2}, threads<T> >> >(out);
}

template <class T> struct Stream;
template <class T> int operator<<(Stream<T>, int n) { return n + 1; }
template <class T> struct Stream { friend int operator<< <T>(Stream<T>, int); };

template <bool Signed> struct Suffix { static constexpr char text[] = "u32"; };
template <> struct Suffix<true> { static constexpr char text[] = "s32"; };
template <bool Signed> __device__ int smaller(int a, int b) {
  int r;
  asm("{ min.%3 %0, %1, "
      "%2; min.%3 %0, %0, %0; }" : "=r"(r) : INPUT(a) INPUT(b), "C"(Suffix<Signed>::text));
  return r;
}

template <int Count> __device__ int triangle(int n) {
  int sum = 0;
#pragma unroll Count
  EACH(i, n) sum += i;
  return sum;
}
