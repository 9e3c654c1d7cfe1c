// What the source rewrite changes, and what it must leave alone.
#include "dialect/rewrite/rewrite.hpp"

#include <algorithm>
#include <catch2/catch.hpp>

namespace {

using cuferry::dialect::rewrite_source;

// Without blanks, which pad a shorter replacement.
std::string rewritten(const std::string& source) {
  std::string text = rewrite_source(source).value_or("unchanged");
  std::erase(text, ' ');
  return text;
}

TEST_CASE("spaced chevrons are closed up") {
  CHECK(rewritten("k << <1, n>> >(x);") == "k<<<1,n>>>(x);");
  CHECK(rewritten("k << <1, n>>>(x);") == "k<<<1,n>>>(x);");
  CHECK(rewritten("k<<<1, n>> >(x);") == "k<<<1,n>>>(x);");
  CHECK(rewritten("k << /* grid */ <(a >> 1), n >> 2>> >();") == "k<<<(a>>1),n>>2>>>();");
  CHECK(rewritten("k << <A<B<C<int>>>::value, 1>> >();") == "k<<<A<B<C<int>>>::value,1>>>();");
  CHECK(rewritten("#define GO(k) k << <1, 1>> >\n") == "#defineGO(k)k<<<1,1>>>\n");
}

TEST_CASE("a braced grid or block gets its type") {
  CHECK(rewritten("k<<<{2, 3}, {4}, size_t{8}>>>({1});") == "k<<<::dim3{2,3},::dim3{4},size_t{8}>>>({1});");
  CHECK(rewritten("k<<<dim3{2, 3}, f({4})>>>();") == "unchanged");
}

TEST_CASE("other angle brackets stay") {
  CHECK(rewritten("friend S& operator<< <T>(S&, A<B<C<T>> >);") == "unchanged");
  CHECK(rewritten("// k << <1, 1>> >();\nauto s = \"k << <1, 1>> >()\";") == "unchanged");
  CHECK(rewritten("auto s = R\"x(\" k << <1, 1>> >() )x\";") == "unchanged");
  CHECK(rewritten("k<<<1, 1>>>(); A<B<C<int> > > a;") == "unchanged");
}

TEST_CASE("registers in asm get a second percent sign") {
  CHECK(rewritten(R"(asm("mov %0, %laneid;" : "=r"(x));)") == R"(asm("mov%0,%%laneid;":"=r"(x));)");
  CHECK(rewritten(R"(asm("%tid.x %" "clock" : "=r"(x));)") == R"(asm("%%tid.x%%""clock":"=r"(x));)");
  CHECK(rewritten(R"(asm("mov %0, %%laneid; %k1 %[in] %c[in] %=" : "=r"(x));)") == "unchanged");
  CHECK(rewritten(R"(asm("mov r, %laneid;");)") == "unchanged");
}

TEST_CASE("asm operands get exactly one comma between them") {
  CHECK(rewritten(R"(asm("" : "=r"(a) "=r"(b) : "r"(f(c)) "r"(d), );)") ==
        R"(asm("":"=r"(a),"=r"(b):"r"(f(c)),"r"(d));)");
  CHECK(rewritten("asm(\"\" ::\n#if A\n\"r\"(a)\n#else\n\"r\"(b)\n#endif\n);") == "unchanged");
}

TEST_CASE("unroll pragmas that clang refuses are dropped") {
  CHECK(rewritten("#pragma unroll\nint i = 0;") == "\ninti=0;");
  CHECK(rewritten("#pragma unroll -1\nfor (;;);") == "\nfor(;;);");
  CHECK(rewritten("#pragma unroll\n#pragma unroll 2\nfor (;;);") == "\n#pragmaunroll2\nfor(;;);");
  CHECK(rewritten("#pragma unroll\nEACH(i) {}") == "unchanged");
  CHECK(rewritten("#if A\n#pragma unroll 2\n#else\n#pragma unroll 4\n#endif\nwhile (x);") == "unchanged");
}

TEST_CASE("pragmas in macros and nvcc's diagnostic pragmas become operators") {
  CHECK(rewritten("#define P #pragma message(\"a\")\n") == "#defineP_Pragma(\"message(\\\"a\\\")\")\n");
  CHECK(rewritten("#pragma nv_diag_suppress 177, 1215\n") ==
        "_Pragma(\"clangdiagnosticignored\\\"-Wdeprecated-declarations\\\"\")\n");
  CHECK(rewritten("#pragma nv_diag_suppress 177\n") == "unchanged");
}

TEST_CASE("__device__ is dropped only beside __shared__") {
  CHECK(rewritten("__shared__ volatile __device__ int a; __device__ int b;") ==
        "__shared__volatileinta;__device__intb;");
}

TEST_CASE("lines keep their numbers, and other bytes their values") {
  const std::string head = "\xEF\xBB\xBF// \xD6\xD0\xCE\xC4\r\n";
  const std::string source = head + "k <<\r\n<1, 1>>\r\n>();\r\n#define M k << \\\r\n<1, 1>> >()\r\nlast";
  const std::string text = rewrite_source(source).value();
  CHECK(text.starts_with(head));
  CHECK(std::ranges::count(text, '\n') == std::ranges::count(source, '\n'));
  CHECK(rewritten(source).ends_with("#defineMk<<<\\\n1,1>>>()\r\nlast"));
}

TEST_CASE("line ends within a token or a comment are kept, and do not end a macro") {
  CHECK(rewritten("#define P #pragma \\\nun\\\nroll\nx") == "#defineP_Pragma(\"unroll\")\\\n\\\n\nx");
  CHECK(rewritten("#define M k << /*\n*/ <1, 1>>>()\n") == "#defineMk<<<\\\n1,1>>>()\n");
}

TEST_CASE("unfinished source is survived") {
  for (const char* source : {"k <<", "asm", "asm volatile(\"%laneid\" : \"=r\"(", "#pragma unroll", "k<<<(", "asm(:"}) {
    CHECK(rewritten(source) == "unchanged");
  }
}

}  // namespace
