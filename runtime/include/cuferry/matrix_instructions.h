// wmma as PTX's instructions, which the lowering makes matrix primitives of. A part of mma.h.
// A statement always has operands for the largest fragments, and its text names those that it needs.
#pragma once

namespace __cuferry {

// The optimiser cuts an integer into the elements that a program touches, and leaves a float whole.
typedef float MatrixWord __attribute__((may_alias));

template <class _Fragment>
__CUFERRY_DEVICE void set_words(_Fragment& __fragment, const MatrixWord* __words) {
  constexpr unsigned __count = sizeof __fragment.x / 4;
  MatrixWord* __to = reinterpret_cast<MatrixWord*>(__fragment.x);
  __to[0] = __words[0];
  if (__count > 1) __to[1] = __words[1];
  if (__count > 2) __to[2] = __words[2], __to[3] = __words[3];
  if (__count > 4) __to[4] = __words[4], __to[5] = __words[5], __to[6] = __words[6], __to[7] = __words[7];
}

template <class _Fragment>
__CUFERRY_DEVICE void set_words(_Fragment& __fragment, const double* __words) {
  __fragment.x[0] = __words[0], __fragment.x[1] = __words[1];
}

// clang-format off
#define __CUFERRY_NAMES_1(m) "%[" #m "0]"
#define __CUFERRY_NAMES_2(m) __CUFERRY_NAMES_1(m) ", %[" #m "1]"
#define __CUFERRY_NAMES_4(m) __CUFERRY_NAMES_2(m) ", %[" #m "2], %[" #m "3]"
#define __CUFERRY_NAMES_8(m) __CUFERRY_NAMES_4(m) ", %[" #m "4], %[" #m "5], %[" #m "6], %[" #m "7]"
#define __CUFERRY_EACH(operand, m) \
  operand(m, 0), operand(m, 1), operand(m, 2), operand(m, 3), operand(m, 4), operand(m, 5), operand(m, 6), operand(m, 7)
#define __CUFERRY_READ(m, i) [m##i] "f"(reinterpret_cast<const MatrixWord*>(m.x)[i % (sizeof m.x / 4)])
#define __CUFERRY_WRITTEN(m, i) [m##i] "=f"(m[i])
#define __CUFERRY_SHAPE ".m%[__m]n%[__n]k%[__k]"

#define __CUFERRY_LOAD(operand, layout, rows, type, count)                                                            \
  asm volatile("wmma.load" operand ".sync.aligned" layout __CUFERRY_SHAPE type " {" __CUFERRY_NAMES_##count(__d) "}," \
               "[%[__p]], %[__s];"                                                                                    \
               : __CUFERRY_EACH(__CUFERRY_WRITTEN, __d)                                                               \
               : [__p] "l"(__memory), [__s] "r"(__stride), [__m] "n"(rows), [__n] "n"(256 / (rows)), [__k] "n"(_K)    \
               : "memory")
#define __CUFERRY_LOADS(T, lines, type, count)                                                                        \
  template <int _K, bool _IsB>                                                                                        \
  __CUFERRY_DEVICE void load_lines(T*, Number<lines>, MatrixWord* __d, const void* __memory, unsigned __stride,       \
                                   bool __lines_are_contiguous) {                                                     \
    if (_IsB) {                                                                                                       \
      if (__lines_are_contiguous) __CUFERRY_LOAD(".b", ".col", 256 / lines, type, count);                             \
      else __CUFERRY_LOAD(".b", ".row", 256 / lines, type, count);                                                    \
    } else {                                                                                                          \
      if (__lines_are_contiguous) __CUFERRY_LOAD(".a", ".row", lines, type, count);                                   \
      else __CUFERRY_LOAD(".a", ".col", lines, type, count);                                                          \
    }                                                                                                                 \
  }

#define __CUFERRY_MULTIPLY(operation, types, d, a, b, c)                                                              \
  asm("wmma.mma" operation ".sync.aligned.row.col" __CUFERRY_SHAPE types " {" __CUFERRY_NAMES_##d(__d) "},"           \
      "{" __CUFERRY_NAMES_##a(__a) "}, {" __CUFERRY_NAMES_##b(__b) "}, {" __CUFERRY_NAMES_##c(__c) "};"               \
      : __CUFERRY_EACH(__CUFERRY_WRITTEN, __d)                                                                        \
      : __CUFERRY_EACH(__CUFERRY_READ, __a), __CUFERRY_EACH(__CUFERRY_READ, __b), __CUFERRY_EACH(__CUFERRY_READ, __c), \
        [__m] "n"(_M), [__n] "n"(_N), [__k] "n"(_K))
// __other asks for saturation, or for `and` in place of `xor`.
#define __CUFERRY_PRODUCT(T, rows, statement)                                                                         \
  template <int _M, int _N, int _K, class _D, class _A, class _B, class _C>                                           \
  __CUFERRY_DEVICE void multiply_words(T*, Number<rows>, MatrixWord* __d, const _A& __a, const _B& __b,               \
                                       const _C& __c, bool __other) { statement; }
#define __CUFERRY_INTEGERS(T, rows, type, sums, a, b)                                                                 \
  __CUFERRY_PRODUCT(T, rows, if (__other) __CUFERRY_MULTIPLY("", ".s32" type type ".s32.satfinite", sums, a, b, sums); \
                             else __CUFERRY_MULTIPLY("", ".s32" type type ".s32", sums, a, b, sums))
#define __CUFERRY_SHAPES(lines, wide, wide_b, narrow, narrow_b)                                                       \
  __CUFERRY_LOADS(__half, lines, ".f16", 8)                                                                           \
  __CUFERRY_LOADS(__nv_bfloat16, lines, ".bf16", wide)                                                                \
  __CUFERRY_LOADS(signed char, lines, ".s8", narrow)                                                                  \
  __CUFERRY_LOADS(unsigned char, lines, ".u8", narrow)                                                                \
  __CUFERRY_PRODUCT(__half, lines,                                                                                    \
                    if (sizeof(_D) == 16 && sizeof(_C) == 16) __CUFERRY_MULTIPLY("", ".f16.f16", 4, 8, 8, 4);         \
                    else if (sizeof(_D) == 16) __CUFERRY_MULTIPLY("", ".f16.f32", 4, 8, 8, 8);                        \
                    else if (sizeof(_C) == 16) __CUFERRY_MULTIPLY("", ".f32.f16", 8, 8, 8, 4);                        \
                    else __CUFERRY_MULTIPLY("", ".f32.f32", 8, 8, 8, 8))                                              \
  __CUFERRY_PRODUCT(__nv_bfloat16, lines, __CUFERRY_MULTIPLY("", ".f32.bf16.bf16.f32", 8, wide, wide_b, 8))           \
  __CUFERRY_INTEGERS(signed char, lines, ".s8", 8, narrow, narrow_b)                                                  \
  __CUFERRY_INTEGERS(unsigned char, lines, ".u8", 8, narrow, narrow_b)

// Sums go through an array of the type that the constraint takes.
#define __CUFERRY_TAKEN(constraint, i) [__d##i] constraint(__d[i])
#define __CUFERRY_MATRIX [__p] "l"(__memory), [__s] "r"(__stride), [__m] "n"(_M), [__n] "n"(_N), [__k] "n"(_K) : "memory"
#define __CUFERRY_LOAD_SUMS(layout, type, constraint, count)                                                          \
  asm volatile("wmma.load.c.sync.aligned" layout __CUFERRY_SHAPE type " {" __CUFERRY_NAMES_##count(__d) "},"          \
               "[%[__p]], %[__s];" : __CUFERRY_EACH(__CUFERRY_TAKEN, "=" constraint) : __CUFERRY_MATRIX)
#define __CUFERRY_STORE_SUMS(layout, type, constraint, count)                                                         \
  asm volatile("wmma.store.d.sync.aligned" layout __CUFERRY_SHAPE type " [%[__p]],"                                   \
               "{" __CUFERRY_NAMES_##count(__d) "}, %[__s];" : : __CUFERRY_EACH(__CUFERRY_TAKEN, constraint), __CUFERRY_MATRIX)
#define __CUFERRY_SUMS(T, Word, type, constraint, count)                                                              \
  template <int _M, int _N, int _K>                                                                                   \
  __CUFERRY_DEVICE void load_sum_words(Number<count>, Word* __d, const T* __memory, unsigned __stride, bool __by_rows) { \
    if (__by_rows) __CUFERRY_LOAD_SUMS(".row", type, constraint, count);                                              \
    else __CUFERRY_LOAD_SUMS(".col", type, constraint, count);                                                        \
  }                                                                                                                   \
  template <int _M, int _N, int _K>                                                                                   \
  __CUFERRY_DEVICE void store_sum_words(Number<count>, const Word* __d, T* __memory, unsigned __stride, bool __by_rows) { \
    if (__by_rows) __CUFERRY_STORE_SUMS(".row", type, constraint, count);                                             \
    else __CUFERRY_STORE_SUMS(".col", type, constraint, count);                                                       \
  }

template <int> struct Number {};

__CUFERRY_SUMS(__half, MatrixWord, ".f16", "f", 4)
__CUFERRY_SUMS(float, MatrixWord, ".f32", "f", 8)
__CUFERRY_SUMS(int, MatrixWord, ".s32", "f", 8)
__CUFERRY_SUMS(int, MatrixWord, ".s32", "f", 2)
__CUFERRY_SUMS(double, double, ".f64", "d", 2)

__CUFERRY_SHAPES(8, 2, 8, 1, 4)
__CUFERRY_SHAPES(16, 4, 4, 2, 2)
__CUFERRY_SHAPES(32, 8, 2, 4, 1)
__CUFERRY_LOADS(nvcuda::wmma::precision::tf32, 16, ".tf32", 4)
__CUFERRY_PRODUCT(nvcuda::wmma::precision::tf32, 16, __CUFERRY_MULTIPLY("", ".f32.tf32.tf32.f32", 8, 4, 4, 8))
__CUFERRY_INTEGERS(nvcuda::wmma::experimental::precision::s4, 8, ".s4", 2, 1, 1)
__CUFERRY_INTEGERS(nvcuda::wmma::experimental::precision::u4, 8, ".u4", 2, 1, 1)
__CUFERRY_PRODUCT(nvcuda::wmma::experimental::precision::b1, 8,
                  if (__other) __CUFERRY_MULTIPLY(".and.popc", ".s32.b1.b1.s32", 2, 1, 1, 2);
                  else __CUFERRY_MULTIPLY(".xor.popc", ".s32.b1.b1.s32", 2, 1, 1, 2))
// clang-format on

#undef __CUFERRY_NAMES_1
#undef __CUFERRY_NAMES_2
#undef __CUFERRY_NAMES_4
#undef __CUFERRY_NAMES_8
#undef __CUFERRY_EACH
#undef __CUFERRY_READ
#undef __CUFERRY_WRITTEN
#undef __CUFERRY_SHAPE
#undef __CUFERRY_LOAD
#undef __CUFERRY_LOADS
#undef __CUFERRY_MULTIPLY
#undef __CUFERRY_PRODUCT
#undef __CUFERRY_INTEGERS
#undef __CUFERRY_SHAPES
#undef __CUFERRY_TAKEN
#undef __CUFERRY_MATRIX
#undef __CUFERRY_LOAD_SUMS
#undef __CUFERRY_STORE_SUMS
#undef __CUFERRY_SUMS

template <class _Sum>
struct SumWord {
  typedef MatrixWord Type;
};
template <>
struct SumWord<double> {
  typedef double Type;
};

template <int _M, int _N, int _K, class _Fragment, class _Sum>
__CUFERRY_DEVICE void load_sums(_Fragment& __fragment, const _Sum* __memory, unsigned __stride, bool __by_rows) {
  typename SumWord<_Sum>::Type __words[8];
  load_sum_words<_M, _N, _K>(Number<sizeof __fragment.x / sizeof *__words>(), __words, __memory, __stride, __by_rows);
  set_words(__fragment, __words);
}
template <int _M, int _N, int _K, class _Fragment, class _Sum>
__CUFERRY_DEVICE void store_sums(const _Fragment& __fragment, _Sum* __memory, unsigned __stride, bool __by_rows) {
  typedef typename SumWord<_Sum>::Type _Word;
  constexpr int __count = sizeof __fragment.x / sizeof(_Word);
  const _Word* __x = reinterpret_cast<const _Word*>(__fragment.x);
  const _Word __words[8] = {__x[0],           __x[1],           __x[2 % __count], __x[3 % __count],
                            __x[4 % __count], __x[5 % __count], __x[6 % __count], __x[7 % __count]};
  store_sum_words<_M, _N, _K>(Number<__count>(), __words, __memory, __stride, __by_rows);
}

// A fragment of elements below a byte is one register, which is loaded as any other.
template <int _Lines, int _K, class _Fragment>
__CUFERRY_DEVICE void load_operand(_Fragment& __fragment, const void* __memory, unsigned __stride,
                                   bool __lines_are_contiguous, Number<_K>) {
  load_fragment(__fragment, __memory, __stride, __lines_are_contiguous);
}
template <int _Lines, int _K, class _Fragment>
__CUFERRY_DEVICE void load_operand(_Fragment& __fragment, const void* __memory, unsigned __stride,
                                   bool __lines_are_contiguous, Number<0>) {
  if (__lines_are_contiguous) {
    asm volatile("wmma.load.a.sync.aligned.row.m8n8k4.f64 {%0}, [%1], %2;"
                 : "=d"(__fragment.x[0])
                 : "l"(__memory), "r"(__stride)
                 : "memory");
  } else {
    asm volatile("wmma.load.a.sync.aligned.col.m8n8k4.f64 {%0}, [%1], %2;"
                 : "=d"(__fragment.x[0])
                 : "l"(__memory), "r"(__stride)
                 : "memory");
  }
}
template <int _Lines, int _K, class _Fragment>
__CUFERRY_DEVICE void load_operand(_Fragment& __fragment, const void* __memory, unsigned __stride,
                                   bool __lines_are_contiguous, Number<1>) {
  MatrixWord __words[8];
  load_lines<_K, _Fragment::__Layout::__is_b>(static_cast<typename _Fragment::element_type*>(nullptr), Number<_Lines>(),
                                              __words, __memory, __stride, __lines_are_contiguous);
  set_words(__fragment, __words);
}
template <int _Lines, int _K, class _Fragment>
__CUFERRY_DEVICE void load_operand(_Fragment& __fragment, const void* __memory, unsigned __stride,
                                   bool __lines_are_contiguous) {
  load_operand<_Lines, _K>(__fragment, __memory, __stride, __lines_are_contiguous,
                           Number<(_K == 4    ? 0
                                   : _K <= 16 ? 1
                                              : _K)>());
}

template <int _M, int _N, int _K, class _Tp, class _D, class _A, class _B, class _C>
__CUFERRY_DEVICE void multiply_operands(_Tp* __type, _D& __d, const _A& __a, const _B& __b, const _C& __c,
                                        bool __other) {
  MatrixWord __words[8];
  multiply_words<_M, _N, _K, _D>(__type, Number<_M>(), __words, __a, __b, __c, __other);
  set_words(__d, __words);
}
template <int _M, int _N, int _K, class _D, class _A, class _B>
__CUFERRY_DEVICE void multiply_operands(double*, _D& __d, const _A& __a, const _B& __b, const _D& __c, bool) {
  asm("wmma.mma.sync.aligned.row.col.m8n8k4.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%4, %5};"
      : "=d"(__d.x[0]), "=d"(__d.x[1])
      : "d"(__a.x[0]), "d"(__b.x[0]), "d"(__c.x[0]), "d"(__c.x[1]));
}

}  // namespace __cuferry
