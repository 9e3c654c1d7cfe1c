"""The host code of a .cu file behaves as g++'s, and links with it."""

import itertools
import re

import pytest
from harness import NVIDIA, ON_ARM, assert_passes, need_program, needs_x86, nvcc, run, write


def build_and_run(folder, files, *flags):
    """Builds the .cu and .cpp files among `files` into one program, which must pass."""
    write(folder, files)
    assert nvcc("cpu", *flags, *(name for name in files if not name.endswith(".h")), cwd=folder).stderr == ""
    assert_passes(folder / "a.out", cwd=folder)


def output_of_both(folder, source, flags):
    """What the program prints when g++ builds it, and when it is a .cu file."""
    write(folder, {"a.cpp": source, "a.cu": source})
    run("g++", *flags.split(), "a.cpp", "-o", "gcc", cwd=folder)
    assert nvcc("cpu", f"-Xcompiler={flags} -Werror", "a.cu", "-o", "ours", cwd=folder).stderr == ""
    return [run(folder / name, cwd=folder).stdout for name in ("gcc", "ours")]


def test_a_header_that_tests_the_compiler_gives_one_layout(tmp_path):
    header = """
        struct Account {
        #if __GNUC__ >= 5
          __int128 balance;
        #endif
        #if defined __clang__ || defined __llvm__ || __GXX_ABI_VERSION < 1010
          long other;
        #endif
          int id;
        };
        int id_of(const Account& account);
    """
    main = 'int main() { Account one{}; one.id = 7; puts(id_of(one) == 7 ? "PASSED" : "FAILED"); }'
    other = "int id_of(const Account& account) { return account.id; }"
    build_and_run(tmp_path, {"a.h": header, "a.cu": '#include "a.h"\n' + main, "b.cpp": '#include "a.h"\n' + other})


ARITHMETIC = r"""
#include <cstdio>
#include <climits>
volatile double tenth = 0.1, ten = 10, zero = 0, big = 1e30;
volatile int most = INT_MAX;
#define FUSED { double product = tenth * ten; return product - 1; }
#define SEES_NAN { return v != v; }
#define APART __attribute__((noinline))
APART double plain() FUSED
APART __attribute__((optimize("fp-contract=off"))) double unfused() FUSED
APART __attribute__((__optimize__(0))) double unoptimised() FUSED
APART __attribute__((optimize("-O2"))) double optimised() FUSED
[[gnu::optimize("no-finite-math-only")]] bool declared(double v);
bool declared(double v) SEES_NAN
__attribute__((optimize("wrapv"))) bool overflows(int v) { return v + 1 < v; }
#pragma GCC push_options
#pragma GCC optimize("-fno-fast-math", "fp-contract=off")
template <class T> bool in_template(T v) SEES_NAN
struct Sum {
  static double lost(double a, double b) { return (a + b) - a; }
};
#pragma GCC push_options
_Pragma("GCC optimize \"O1\"")
APART double nested() FUSED
#pragma GCC pop_options
APART double after_nested() FUSED
#pragma GCC reset_options
APART double after_reset() FUSED
#pragma GCC pop_options
APART double after_all() FUSED
int main() {
  printf("%g %g %g %g ", plain(), unfused(), unoptimised(), optimised());
  printf("%d %d %d %g ", declared(zero / zero), overflows(most), in_template(zero / zero), Sum::lost(big, ten));
  printf("%g %g %g %g\n", nested(), after_nested(), after_reset(), after_all());
}
"""


@pytest.mark.parametrize("flags", ["-O0", "-O1 -ffast-math", "-Os", "-Ofast", "-O3 -ffp-contract=off -ffast-math"])
def test_arithmetic_follows_the_level_and_a_functions_own_options(flags, tmp_path):
    expected, found = output_of_both(tmp_path, ARITHMETIC, flags if ON_ARM else flags + " -mfma")
    assert found == expected


@needs_x86
def test_a_target_pragma_gives_instructions_and_registers(tmp_path):
    header = """
        #include <immintrin.h>
        #pragma GCC push_options
        #pragma GCC target("sse4.2,popcnt,abm,avx2,tune=generic")
        __m256i from_cpp(int first, __m256i a, __m256i b);
        __m256i from_cu(int first, __m256i a, __m256i b);
        int check_in_cpp();
        template <class Function> int check(Function function) {
          const auto sum = [&](int v) { return function(v, _mm256_set1_epi32(10), _mm256_set1_epi32(100)); };
          return _mm256_extract_epi32(sum(_lzcnt_u32(1 << 30)), 7);
        }
        #define SUM { return _mm256_add_epi32(_mm256_set1_epi32(first), _mm256_sub_epi32(b, a)); }
    """
    files = {
        "a.h": header,
        "b.cpp": '#include "a.h"\n__m256i from_cpp(int first, __m256i a, __m256i b) SUM\n'
        "int check_in_cpp() { return check(from_cu); }",
        "a.cu": '#include "a.h"\n__m256i from_cu(int first, __m256i a, __m256i b) SUM\n'
        "int in_team() {\nint total = 0;\n#pragma omp parallel num_threads(2) reduction(+ : total)\n"
        "total += _mm256_movemask_epi8(_mm256_abs_epi8(_mm256_set1_epi8(total - 128)));\nreturn total; }\n"
        "#pragma GCC pop_options\n__global__ void kernel() {}\n"
        'int main() { puts(check(from_cpp) == 91 && check_in_cpp() == 91 && in_team() == -2 ? "PASSED" : "FAILED"); }',
    }
    build_and_run(tmp_path, files, "-Xcompiler=-fopenmp")


def test_an_option_that_clang_cannot_match_stops_at_its_line(tmp_path):
    source = '#pragma GCC optimize("trapv")\n#pragma GCC target("fpmath=387")\n'
    write(tmp_path, {"a.cu": source + '__attribute__((optimize("rounding-math"))) void f() {}\n'})
    errors = nvcc("cpu", "-c", "a.cu", cwd=tmp_path, status=2).stderr
    for line, advice in enumerate(("-Xcompiler -ftrapv", "to a .cpp file", "-Xcompiler -frounding-math"), 1):
        assert re.search(rf"a.cu\({line}\): error: .*{advice}", errors), errors


def test_a_named_critical_section_excludes_that_of_a_cpp_file(tmp_path):
    header = """
        #include <unistd.h>
        extern int total;
        static void slow_add() {
        #pragma omp critical(total_lock)
          { const int seen = total; usleep(100); total = seen + 1; }
        }
    """
    main = """
        int total;
        void add_in_cpp();
        int main() {
        #pragma omp parallel for num_threads(2)
          for (int i = 0; i < 200; ++i) i < 100 ? slow_add() : add_in_cpp();
        #pragma omp critical(other_lock)
          slow_add();
          puts(total == 201 ? "PASSED" : "FAILED");
        }
    """
    files = {
        "a.h": header,
        "a.cu": '#include "a.h"' + main,
        "b.cpp": '#include "a.h"\nvoid add_in_cpp() { slow_add(); }',
    }
    build_and_run(tmp_path, files, "-Xcompiler=-fopenmp")


COUNTED = """__global__ void kernel() {}
int half(int n) {
  if (n % 2)
    return -1;
  return n / 2;
}
int other();
int main() {
  int sum = other();
  for (int i = 0; i < 3; ++i)
    sum += half(2 * i);
  kernel<<<1, 1>>>();
  return sum != 3;
}
"""


@pytest.mark.parametrize(
    ("target", "version"), [("cpu", ""), ("cpu", "-11"), pytest.param("nvidia", "", marks=NVIDIA.marks)]
)
def test_gcov_reads_the_coverage_of_host_code(target, version, tmp_path):
    flags = ["-ccbin", need_program("g++" + version), "-Xcompiler=--coverage"]
    write(tmp_path, {"a.cu": COUNTED, "b.cpp": "int other() { return 0; }\n", "out put/.keep": ""})
    for source in ("a.cu", "b.cpp"):
        assert nvcc(target, *flags, "-c", source, "-odir", "out put", cwd=tmp_path).stderr == ""
    nvcc(target, *flags, "out put/a.o", "out put/b.o", cwd=tmp_path)
    assert [run(tmp_path / "a.out").stderr for _ in range(2)] == ["", ""]
    report = run("gcov" + version, "--stdout", "out put/a.o", "out put/b.o", cwd=tmp_path)
    counts = {text.strip(): count for count, text in re.findall(r"^ *(\S+): *\d+:(.*)", report.stdout, re.M)}
    lines = ("if (n % 2)", "return -1;", "int sum = other();", "int other() { return 0; }")
    assert ([counts[line] for line in lines], report.stderr) == (["6", "#####", "2", "2"], "")


def test_coverage_files_are_named_after_a_program_that_is_linked_at_once(tmp_path):
    write(tmp_path, {"a.cu": "int main() {}\n", "none.cu": ""})
    nvcc("cpu", "-Xcompiler=--coverage", "a.cu", "none.cu", "-o", "app", cwd=tmp_path)
    run(tmp_path / "app")
    assert sorted(path.name for path in tmp_path.glob("*-a.*")) == ["app-a.gcda", "app-a.gcno"]
    assert "-fprofile-generate" in nvcc("cpu", "-Xcompiler=-fprofile-generate", "-E", "a.cu", cwd=tmp_path).stderr


SIGNATURES = """
typename std::enable_if<std::is_floating_point<T>::value, T>::type NAME(T)
std::enable_if_t<!std::is_same<T, int>::value && std::is_arithmetic<std::decay_t<T>>::value> NAME(T)
std::enable_if_t<std::is_floating_point_v<T>> NAME(T)
std::enable_if_t<std::is_same_v<typename own::Traits<T>::type, T>, T*> NAME(T)
std::enable_if_t<own::Traits<T>::value> NAME(T)
std::enable_if_t<own::Traits<T>::Inner::value> NAME(T)
std::enable_if_t<own::Traits<T>::template is<T>> NAME(T)
std::enable_if_t<own::Traits<T>::size() == 4> NAME(T)
std::enable_if_t<own::Plain::test<T>()> NAME(T)
std::enable_if_t<own::Plain::Nested<T>::value> NAME(T)
std::enable_if_t<::own::test<T>()> NAME(T)
std::enable_if_t<Global<T>::value && Global<T*>::value> NAME(T)
std::enable_if_t<(sizeof(T) > 2)> NAME(T)
std::enable_if_t<std::numeric_limits<T>::is_iec559> NAME(T)
std::array<T, own::Traits<T>::value + 1>* NAME(T)
decltype(std::declval<T>() + std::declval<T&>()) NAME(T)
std::conditional_t<std::is_signed<T>::value, T, int> NAME(T)
auto NAME(T x) -> decltype(std::abs(x))
auto NAME(T x) -> decltype(own::Traits<T>::make(x))
std::enable_if_t<std::is_same<decltype(std::declval<T>()), T&&>::value> NAME(T)
""".strip().splitlines()
TEMPLATES = """
#include <array>
#include <cmath>
#include <limits>
#include <string>
#include <type_traits>
template <class T> struct Global : std::true_type {};
namespace own {
template <class T> struct Traits : std::true_type {
  using type = T;
  using Inner = std::true_type;
  template <class> static constexpr bool is = true;
  static constexpr int size() { return sizeof(T); }
  static T make(T);
};
struct Plain {
  template <class T> static constexpr bool test() { return true; }
  template <class T> struct Nested : std::true_type {};
};
template <class T> constexpr bool test() { return true; }
}
template <class T> struct Holder { template <class U> std::enable_if_t<std::is_same<T, U>::value> member(U); };
template <class T, std::enable_if_t<std::is_floating_point<T>::value, int> = 0> void by_parameter(T);
template <class... T> std::enable_if_t<(std::is_floating_point<T>::value && ...)> folded(T...);
template <class T> std::enable_if_t<std::is_floating_point<T>::value, std::string> tagged(T);
void others() { Holder<int>().member(1), by_parameter(1.0f), folded(1.0, 1.0f), tagged(1.0); }
"""


def test_templates_have_gccs_symbols(tmp_path):
    source = TEMPLATES + "".join(
        f"template <class T> {signature.replace('NAME', f'f{i}')};\nvoid use{i}() {{ f{i}(1.0f); }}\n"
        for i, signature in enumerate(SIGNATURES)
    )
    write(tmp_path, {"a.cu": source, "b.cpp": source})
    nvcc("cpu", "-c", "a.cu", "b.cpp", cwd=tmp_path)
    ours, gccs = (
        set(re.findall(r" (_ZN?\d\w+)", run("nm", "-u", name, cwd=tmp_path).stdout)) for name in ("a.o", "b.o")
    )
    assert len(gccs) == len(SIGNATURES) + 4
    assert sorted(ours - gccs) == sorted(gccs - ours) == []


MEMBERS = ["float @", "double @", "char @", "int @[0]", "float @[0]", "Empty @[2]", "int : 8", "int : 0", "Inner @"]
RECORDS = [
    *(f"struct NAME {{ {a}; {b}; }}" for a, b in itertools.product(MEMBERS, repeat=2) if "@" in (a[-1], b[-1])),
    *(f"struct NAME {{ double @; float @; {last}; }}" for last in MEMBERS),
    *(f"union NAME {{ float @; {last}; }}" for last in ("int : 0", "int : 8", "int @[0]")),
    "struct NAME : Inner { float @; }",
    "struct NAME { int : 32; int : 32; float @; }",
    "struct NAME { Empty @[8]; float @; int : 8; }",
    "struct alignas(16) NAME { float @; int @[0]; }",
    "struct __attribute__((packed)) NAME { float @; int : 8; }",
    "struct NAME { Empty @[40]; }",
    "struct alignas(32) NAME {}",
    "struct TRIVIAL_ABI NAME { float @; ~NAME() {} }",
]
PASSING = r"""
#include <cstdio>
#include <cstring>
#if __has_cpp_attribute(clang::trivial_abi)
#define TRIVIAL_ABI [[clang::trivial_abi]]
#else
#define TRIVIAL_ABI
#endif
struct Empty {};
struct Inner { float value; char rest[0]; };
template <class T> T filled() { T value; memset((void*)&value, 0x41, sizeof value); return value; }
struct Base { virtual ~Base() {} };
template <class T> struct Echo : virtual Base {
  Echo(T value, long after);
  static T plain(T value, long after, double more);
  static T crowded(long, long, long, long, long, T one, T other, long after, double more);
  virtual T member(T value, long after) const;
  bool is_right;
};
"""
ECHOES = """
template <class T> Echo<T>::Echo(T value, long after) : is_right(is_whole(value) && after == 7) {}
template <class T> T answer(bool is_right) { return is_right ? filled<T>() : throw 1; }
template <class T> T Echo<T>::plain(T value, long after, double more) {
  return answer<T>(is_whole(value) && after == 7 && more == 8);
}
template <class T> T Echo<T>::crowded(long, long, long, long, long, T one, T other, long after, double more) {
  return answer<T>(is_whole(one) && is_whole(other) && after == 7 && more == 8);
}
template <class T> T Echo<T>::member(T value, long after) const { return answer<T>(is_whole(value) && after == 7); }
"""
CALLS = """
template <class T> struct Derived : Echo<T> { using Echo<T>::Echo; };
template <class T> int faults(const char* name) try {
  const T value = filled<T>();
  const Derived<T> echo(value, 7);
  const auto member = &Echo<T>::member;
  const auto lambda = [](T own, long after) { return Echo<T>::plain(own, after, 8); };
  T (*pointer)(T, long) = lambda;
  if (!echo.is_right || !is_whole(pointer(value, 7)) || !is_whole((echo.*member)(value, 7)) ||
      !is_whole(Echo<T>::crowded(1, 2, 3, 4, 5, value, value, 7, 8))) throw 1;
  return 0;
} catch (int) {
  return puts(name), 1;
}
"""


def record_source(name, text):
    """The record, and a function that tells whether the bytes of its numbers are all there."""
    numbers = itertools.count()
    text = re.sub("@", lambda _: f"m{next(numbers)}", text).replace("NAME", name)
    checks = [
        f"*(const char*)&r.{member} == 0x41" for member in re.findall(r"(?:float|double|char|Inner) (m\d);", text)
    ]
    return f"{text};\ninline bool is_whole(const {name}& r) {{ return {' && '.join(checks) or 'true'}; }}\n"


def test_structures_are_passed_as_gcc_passes_them(tmp_path):
    names = [f"R{i}" for i in range(len(RECORDS))]
    header = PASSING + "".join(map(record_source, names, RECORDS))
    calls = " + ".join(f'faults<{name}>("{text}")' for name, text in zip(names, RECORDS, strict=True))
    files = {
        "a.cu": header + CALLS + f'int main() {{ puts({calls} ? "FAILED" : "PASSED"); }}',
        "b.cpp": header + ECHOES + "".join(f"template struct Echo<{name}>;\n" for name in names),
    }
    build_and_run(tmp_path, files, "-w", "-Xcompiler=-Wno-psabi")


@needs_x86
def test_an_argument_that_cannot_go_where_gcc_puts_it_stops_the_build(tmp_path):
    header = """
        typedef float One __attribute__((vector_size(4)));
        struct Wide { float lanes __attribute__((vector_size(32))); };
        struct Padded { float value; int : 8; };
        struct Padding { int : 8; };
        void lone(One);  // refused
        void padding(Padding);  // refused
        __attribute__((target("avx"))) Wide wide();  // refused
        void defined(One);  // refused
        void plain(Wide, Padded), unused(One), variadic(int, ...);
        inline void both_ends_here(One) {}
    """
    source = """#include "a.h"
        void defined(One) {}
        void of_this_file(One one) {
          lone(one), padding({}), wide(), plain({}, {}), both_ends_here(one), variadic(1, Wide());
          variadic(1, Padded());  // refused
        }
    """
    files = {"a.h": header, "a.cu": source}
    write(tmp_path, files)
    errors = nvcc("cpu", "-c", "a.cu", cwd=tmp_path, status=2).stderr
    lines = [(name, str(i), line) for name, text in files.items() for i, line in enumerate(text.splitlines(), 1)]
    found = set(re.findall(r"(a\.\w+)\((\d+)\): error: .*pass it by reference", errors))
    assert found == {(name, i) for name, i, line in lines if "refused" in line}, errors


def test_no_warning_that_gcc_would_not_give(tmp_path):
    source = """
        static inline int unused() { return 1; }
        unsigned widen(int x) { return x; }
        double promote(float x) { double wide = x; return wide; }
        int main() {}
    """
    flags = (
        "-Ofast -fno-fast-math -ffp-contract=fast -Wall -Wextra -Wconversion -Wdouble-promotion -fstack-protector -O4"
    )
    output_of_both(tmp_path, source, flags + " -fcf-protection -ffloat-store -fsignaling-nans -pg -gz -fno-plt -Werror")
    assert nvcc("cpu", "-c", "a.cu", "-O5", "-Werror", "all-warnings", cwd=tmp_path).stderr == ""
    asked = nvcc("cpu", "-c", "a.cu", "-Xcompiler=-Wsign-conversion,-Wconversion", cwd=tmp_path)
    assert "-Wsign-conversion" in asked.stderr
