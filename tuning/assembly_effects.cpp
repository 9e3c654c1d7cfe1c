#include "tuning/assembly_effects.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/ADT/StringSwitch.h>

#include "lowering/ptx/syntax.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

using lowering::ptx::Operand;
using lowering::ptx::Statement;

constexpr AssemblyEffects every_effect{true, true, true, true};

enum class Opcode { arithmetic, with_carry, memory, texture, warp, unknown };

Opcode kind_of(StringRef name) {
  return StringSwitch<Opcode>(name)
      .Cases({"abs", "add", "copysign", "cos", "div", "dp2a", "dp4a", "ex2", "fma", "lg2", "mad", "mad24", "max"},
             Opcode::arithmetic)
      .Cases({"min", "mul", "mul24", "neg", "rcp", "rem", "rsqrt", "sad", "sin", "sqrt", "sub", "tanh", "testp"},
             Opcode::arithmetic)
      .Cases({"and", "bfe", "bfi", "bfind", "bmsk", "brev", "clz", "cnot", "fns", "lop3", "not", "or", "popc"},
             Opcode::arithmetic)
      .Cases({"prmt", "shf", "shl", "shr", "szext", "xor", "selp", "set", "setp", "slct", "mov", "cvt"},
             Opcode::arithmetic)
      .Cases({"createpolicy", "cvta", "getctarank", "isspacep", "mapa"}, Opcode::arithmetic)
      .Cases({"vabsdiff", "vadd", "vmad", "vmax", "vmin", "vset", "vshl", "vshr", "vsub"}, Opcode::arithmetic)
      .Cases({"vabsdiff2", "vadd2", "vavrg2", "vmax2", "vmin2", "vset2", "vsub2"}, Opcode::arithmetic)
      .Cases({"vabsdiff4", "vadd4", "vavrg4", "vmax4", "vmin4", "vset4", "vsub4"}, Opcode::arithmetic)
      .Cases({"addc", "madc", "subc"}, Opcode::with_carry)
      .Cases({"atom", "cp", "ld", "ldu", "prefetch", "prefetchu", "red", "st", "suld", "sured", "sust"}, Opcode::memory)
      .Cases({"suq", "tex", "tld4", "txq"}, Opcode::texture)
      .Cases({"match", "mma", "movmatrix", "redux", "shfl", "vote"}, Opcode::warp)
      .Default(Opcode::unknown);
}

// One of the statement's own operands, or what is the same wherever a thread reads it.
bool is_timeless(StringRef name) {
  if (name.consume_front("$")) return all_of(name, isDigit);
  return name.starts_with("%lanemask_") ||
         is_contained({"_", "WARP_SZ", "%tid", "%ntid", "%ctaid", "%nctaid", "%laneid", "%nwarpid", "%nsmid", "%gridid",
                       "%dynamic_smem_size", "%total_smem_size"},
                      name);
}

class Reader {
 public:
  AssemblyEffects read(ArrayRef<Statement> statements) {
    for (const Statement& statement : statements) {
      if (!add(statement)) return every_effect;
    }
    return scopes_.empty() ? effects_ : every_effect;
  }

 private:
  // False for what is not understood, and for a declaration or a brace that reaches into other statements.
  bool add(const Statement& statement) {
    using Kind = Statement::Kind;
    if (statement.kind == Kind::instruction) return add_instruction(statement);
    if (statement.kind == Kind::open_scope) {
      scopes_.emplace_back();
      return true;
    }
    if (scopes_.empty()) return false;
    if (statement.kind == Kind::close_scope) scopes_.pop_back();
    if (statement.kind == Kind::declaration) {
      for (const Operand& name : statement.operands) scopes_.back().insert(name.text);
    }
    return statement.kind == Kind::close_scope || statement.kind == Kind::declaration;
  }

  bool add_instruction(const Statement& instruction) {
    const auto has = [&](StringRef modifier) { return is_contained(instruction.modifiers, modifier); };
    const Opcode kind = kind_of(instruction.name);
    // Without `.sync`, a warp operation depends on which lanes are at that place.
    if (kind == Opcode::unknown || (kind == Opcode::warp && !has("sync"))) return false;
    effects_.uses_state |= kind == Opcode::with_carry || has("cc");
    effects_.accesses_memory |= kind == Opcode::memory && !has("nc");
    effects_.reads_constant_memory |= kind == Opcode::texture || has("nc");
    effects_.is_convergent |= kind == Opcode::warp;
    if (instruction.guard) add_names(*instruction.guard);
    for (const Operand& operand : instruction.operands) add_names(operand);
    return true;
  }

  void add_names(const Operand& operand) {
    for (const Operand& part : operand.parts) add_names(part);
    if (operand.kind != Operand::Kind::name || is_timeless(operand.text)) return;
    effects_.uses_state |= none_of(scopes_, [&](const StringSet<>& scope) { return scope.contains(operand.text); });
  }

  SmallVector<StringSet<>, 2> scopes_;
  AssemblyEffects effects_;
};

}  // namespace

AssemblyEffects effects_of(const InlineAsm& assembly) {
  try {
    return Reader().read(lowering::ptx::parse(assembly.getAsmString()));
  } catch (const lowering::ptx::Error&) {
    return every_effect;
  }
}

}  // namespace cuferry::tuning
