// Intrinsics are named after their instructions, so a pattern covers a family.
#include "lowering/portable/intrinsics.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace cuferry::lowering {
namespace {

struct Row {
  const char* pattern;
  // \N is a group of the pattern, `#` is all operands in order, and <x> is spelled as `spellings` says.
  const char* ptx;
};

// The first row that matches wins.
constexpr Row rows[] = {
    {R"(read\.ptx\.sreg\.warpsize)", "mov.u32 %0, WARP_SZ;"},
    {R"(read\.ptx\.sreg\.(lanemask|cluster|globaltimer)\.(.*))", R"(mov.u64 %0, %\1_\2;)"},
    {R"(read\.ptx\.sreg\.(.*))", R"(mov.u64 %0, %\1;)"},

    {R"(barrier\.cta\.red\.(popc|and|or).*)", R"(bar.red.\1.u32 #;)"},
    {R"(barrier\.cta\.(sync|arrive).*)", R"(bar.\1 #;)"},
    {R"(bar\.warp\.sync|exit|membar.*|griddepcontrol\.wait)", R"(\0 #;)"},
    {R"(fence\.(sc|mbarrier_init|proxy\.alias|proxy\.async).*)", "fence.sc.gpu;"},
    {R"(griddepcontrol\.launch\.dependents)", "griddepcontrol.launch_dependents;"},
    {R"(nanosleep)", "nanosleep.u32 #;"},
    {R"(activemask|fns)", R"(\0.b32 #;)"},

    {R"(shfl\.sync\.([a-z]+)\..32)", R"(shfl.sync.\1.b32 %0, %2, %3, %4, %1;)"},
    {R"(shfl\.sync\.([a-z]+)\..32p)", R"(shfl.sync.\1.b32 %0|%1, %3, %4, %5, %2;)"},
    {R"(shfl\.([a-z]+)\..32)", R"(shfl.\1.b32 #;)"},
    {R"(shfl\.([a-z]+)\..32p)", R"(shfl.\1.b32 %0|%1, %2, %3, %4;)"},
    {R"(vote\.([a-z]+)\.sync)", R"(vote.sync.\1.b32 %0, %2, %1;)"},
    {R"(vote\.([a-z]+))", R"(vote.\1.b32 #;)"},
    {R"(match\.any\.sync\.i(32|64))", R"(match.any.sync.b\1 %0, %2, %1;)"},
    {R"(match\.all\.sync\.i(32|64)p)", R"(match.all.sync.b\1 %0|%1, %3, %2;)"},
    {R"(redux\.sync\.u(min|max))", R"(redux.sync.\1.u32 #;)"},
    {R"(redux\.sync\.(add|min|max|and|or|xor))", R"(\0.s32 #;)"},
    {R"(elect\.sync)", "elect.sync %0|%1, %2;"},

    {R"(mulhi\.([a-z]+))", R"(mul.hi.<\1> #;)"},
    {R"(mul24\.([a-z]+))", R"(mul24.lo.<\1> #;)"},
    {R"(sad\.([a-z]+))", R"(sad.<\1> #;)"},
    {R"(prmt\.(ec.|rc.*))", R"(\0.b32 %0, %1, 0, %2;)"},
    {R"(prmt.*|bmsk.*)", R"(\0.b32 #;)"},
    {R"(sext\.(.*))", R"(szext.\1.s32 #;)"},
    {R"(zext\.(.*))", R"(szext.\1.u32 #;)"},
    {R"(flo\.([su])\.i(32|64))", R"(bfind.\1\2 %0, %1; @%2 bfind.shiftamt.\1\2 %0, %1;)"},
    {R"(idp4a\.(.)\.(.))", R"(dp4a.\g<1>32.\g<2>32 #;)"},
    {R"(idp2a\.(.)\.(.))", R"(dp2a.lo.\g<1>32.\g<2>32 %0, %1, %2, %4; @%3 dp2a.hi.\g<1>32.\g<2>32 %0, %1, %2, %4;)"},

    {R"(sqrt\.f)", "sqrt.rn.f32 #;"},
    {R"(div\.full.*)", R"(\0.f32 #;)"},
    {R"(((add|mul|fma|div|rcp|sqrt|rsqrt|sin|cos|ex2|lg2|neg)(\..*)?)\.([a-z0-9]+))", R"(\1.<\4> #;)"},
    {R"(f((min|max|abs).*)\.nan(.*)\.([a-z0-9]+))", R"(\1.NaN\3.<\4> #;)"},
    {R"(f((min|max|abs).*)\.([a-z0-9]+))", R"(\1.<\3> #;)"},
    {R"((floor|ceil|trunc|round|saturate)(\.ftz)?\.([fd]))", R"(cvt.<\1>\2.<\3>.<\3> #;)"},

    {R"(d2i\.lo)", "mov.b64 {%0, _}, %1;"},
    {R"(d2i\.hi)", "mov.b64 {_, %0}, %1;"},
    {R"(lohi\.i2d)", "mov.b64 %0, {%1, %2};"},
    {R"(([fd])2(u?i|u?ll)\.(r[nzmp])(\.ftz)?)", R"(cvt.\3i\4.<\2>.<\1> #;)"},
    {R"(ff\.to\.(e4m3x2|e5m2x2)(.*))", R"(cvt\2.satfinite.\1.f32 #;)"},
    {R"(f16x2\.to\.(e4m3x2|e5m2x2)(.*))", R"(cvt\2.satfinite.\1.f16x2 #;)"},
    {R"((e4m3x2|e5m2x2)\.to\.f16x2(.*))", R"(cvt\2.f16x2.\1 #;)"},
    {R"((ff|f|d|u?i|u?ll)2([a-z0-9]+)(\.r.*))", R"(cvt\3.<\2>.<\1> #;)"},

    {R"(isspacep\.([a-z]+).*)", R"(isspacep.\1 #;)"},
    {R"(ldu\.global\.[if]\.[if](8|16|32|64)\..*)", R"(ld.b\1 %0, [%1];)"},
    {R"(ldu\.global\.p\..*)", "ld.b64 %0, [%1];"},
    {R"(prefetchu?(\.global|\.local)?\.L[12].*)", "prefetch [%0];"},
    {R"(atomic\.cas\.gen\.i\.(cta|sys)\.i([0-9]+)\..*)", R"(atom.\1.cas.b\2 %0, [%1], %2, %3;)"},
    {R"(atomic\.([a-z]+)\.gen\.i\.(cta|sys)\.i([0-9]+)\..*)", R"(atom.\2.\1.s\3 %0, [%1], %2;)"},
    {R"(atomic\.add\.gen\.f\.(cta|sys)\.([a-z0-9]+)\..*)", R"(atom.\1.add.<\2> %0, [%1], %2;)"},

    {R"(cp\.async\.(c[ag])\.shared\.global\.([0-9]+))", R"(cp.async.\1 [%0], [%1], \2;)"},
    {R"(cp\.async\.(c[ag])\.shared\.global\.([0-9]+)\.s)", R"(cp.async.\1 [%0], [%1], \2, %2;)"},
    {R"(cp\.async\.(commit|wait)\.(group|all))", R"(cp.async.\1_\2 #;)"},
    {R"(cp\.async\.mbarrier\.arrive.*)", R"(\0 [%0];)"},
    {R"(mbarrier\.init.*)", "mbarrier.init [%0], %1;"},
    {R"(mbarrier\.inval.*)", "mbarrier.inval [%0];"},
    {R"(mbarrier\.(arrive(\.drop)?)(\.shared)?)", R"(mbarrier.<\1> %0, [%1];)"},
    {R"(mbarrier\.(arrive(\.drop)?)\.noComplete(\.shared)?)", R"(mbarrier.<\1> %0, [%1], %2;)"},
    {R"(mbarrier\.test\.wait(\.shared)?)", "mbarrier.test_wait %0, [%1], %2;"},
    {R"(mbarrier\.pending\.count)", "mbarrier.pending_count #;"},
};

constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> spellings[] = {
    {"s", "s16"},     {"us", "u16"},       {"i", "s32"},
    {"ui", "u32"},    {"ll", "s64"},       {"ull", "u64"},
    {"h", "f16"},     {"f", "f32"},        {"ff", "f32"},
    {"d", "f64"},     {"v2f16", "f16x2"},  {"v2bf16", "bf16x2"},
    {"floor", "rmi"}, {"ceil", "rpi"},     {"trunc", "rzi"},
    {"round", "rni"}, {"saturate", "sat"}, {"arrive.drop", "arrive_drop"}};

std::string expand(llvm::StringRef text, unsigned operands) {
  std::string result;
  while (!text.empty()) {
    if (text.consume_front("#")) {
      for (unsigned i = 0; i < operands; ++i) result += (i == 0 ? "%" : ", %") + std::to_string(i);
    } else if (text.consume_front("<")) {
      const auto [word, rest] = text.split('>');
      const auto* known = llvm::find_if(spellings, [&](const auto& entry) { return entry.first == word; });
      result += known == std::end(spellings) ? word : known->second;
      text = rest;
    } else {
      result += text.front();
      text = text.drop_front();
    }
  }
  return result;
}

}  // namespace

std::string ptx_for_intrinsic(llvm::StringRef name, unsigned operands) {
  for (const Row& row : rows) {
    const llvm::Regex pattern(std::string("^") + row.pattern + "$");
    llvm::SmallVector<llvm::StringRef> groups;
    if (pattern.match(name, &groups) && groups.front() == name) return expand(pattern.sub(row.ptx, name), operands);
  }
  return "";
}

}  // namespace cuferry::lowering
