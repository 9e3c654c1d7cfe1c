// Inline PTX, told from the host's assembly by its text.
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "check/rules/rules.hpp"

namespace cuferry::check {
namespace {

struct Equivalent {
  std::string_view ptx;
  std::string_view cuda;
};

// The first that the statement holds is named, so the specific come before the general.
constexpr Equivalent equivalents[] = {
    {"%laneid", "threadIdx.x % warpSize"},
    {"%warpid", "threadIdx.x / warpSize"},
    {"%lanemask", "a mask such as (1ull << lane) - 1"},
    {"%clock", "clock64()"},
    {"%globaltimer", "clock64()"},
    {"%tid", "threadIdx"},
    {"%ctaid", "blockIdx"},
    {"mma.", "nvcuda::wmma or a tiled product"},
    {"ldmatrix", "loads from shared memory"},
    {"cp.async", "a plain copy and __syncthreads()"},
    {"shfl", "__shfl_sync and its kin"},
    {"vote", "__ballot_sync, __any_sync or __all_sync"},
    {"activemask", "__activemask()"},
    {"membar", "__threadfence()"},
    {"fence", "__threadfence()"},
    {"bar.", "__syncthreads()"},
    {"atom.", "atomicAdd and its kin"},
    {"prmt", "__byte_perm"},
    {"dp4a", "__dp4a"},
    {"popc", "__popc"},
    {"bfind", "31 - __clz(x)"},
    {"brev", "__brev"},
    {"shf.", "__funnelshift_l or __funnelshift_r"},
    {"bfe.", "a shift and a mask"},
    {"bfi.", "shifts and masks"},
    {"lop3", "the operators &, |, ^ and ~"},
    {"mul.hi", "__umulhi or __mulhi"},
    {"fma.", "fma"},
    {"ex2.", "exp2f"},
    {"lg2.", "__log2f"},
    {"rsqrt.", "rsqrtf"},
    {"rcp.", "__fdividef(1, x)"},
    {"tanh.", "tanhf"},
    {"trap", "__trap()"},
    {"ld.", "a plain or volatile load"},
    {"st.", "a plain or volatile store"},
};

bool is_ptx(const std::string& text, const Function& function) {
  static const llvm::Regex mark(
      R"([a-z0-9]\.([usbf](8|16|32|64|128)|bf16|pred|sync|async|global|shared|cta|gl|gpu|sys))"
      R"(([^a-z]|x2|$)|%(laneid|warpid|smid|lanemask_|clock|globaltimer))");
  if (mark.match(text)) return true;
  // An empty statement only holds the optimiser back, and means the same everywhere.
  return function.runs_on_device && !mentions(function.head, {"__host__"}) &&
         text.find_first_not_of("\" ") != std::string::npos;
}

}  // namespace

void check_inline_ptx(const Function& function, Hazards& hazards) {
  for (const Token& keyword : function.body) {
    if (!keyword.is_any({"asm", "__asm", "__asm__"})) continue;
    const Token* opening = &keyword + 1;
    while (opening->is_name()) ++opening;
    std::string text;
    for (const Token& token : inside(*opening)) {
      if (token.is_any({":", "::"})) break;
      text += token.text;
    }
    if (!is_ptx(text, function)) continue;
    const auto* known = std::ranges::find_if(equivalents, [&](const Equivalent& row) { return holds(text, row.ptx); });
    hazards.push_back({"inline-ptx", keyword.text, "inline PTX is NVIDIA's own assembly language",
                       "write " + std::string(known == std::end(equivalents) ? "the same in C++" : known->cuda) +
                           ", or keep the PTX behind an #if for NVIDIA"});
  }
}

}  // namespace cuferry::check
