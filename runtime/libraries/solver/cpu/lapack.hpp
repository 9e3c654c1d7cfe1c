// Calls of LAPACK's routines with the arguments of one of cuSOLVER's.
#pragma once

#include <initializer_list>
#include <variant>
#include <vector>

#include "runtime/libraries/solver/call.hpp"

namespace cuferry::libraries::solver::cpu {

// An array followed by its length, which LAPACK is first asked for. Only complex routines have `reals`.
enum class Workspace { elements, reals, integers };

// A role stands for the call's argument, and std::monostate for none.
using Operand = std::variant<std::monostate, Role, Workspace, int, char, const void*>;

// Calls the routine for the call's type, as in "potrf". Returns `info`, which is not among the operands.
int lapack(const Call& call, const std::string& name, std::initializer_list<Operand> operands);
// For routines that have no `info`, such as BLAS's.
void auxiliary(const Call& call, const std::string& name, std::initializer_list<Operand> operands);

// Memory of our own.
class Array {
 public:
  Array(cudaDataType type, Word count) : bytes_(std::max<Word>(count, 1) * size_of(type)) {}
  char* data() { return bytes_.data(); }

 private:
  std::vector<char> bytes_;
};

inline const void* element(const Call& call, Role matrix, Role ld, Word row, Word column) {
  return call.pointer(matrix) + (row + column * call[ld]) * size_of(call.type);
}

// Each does the work of one member of a batch, and returns its `info`.
int solve_linear(const Call& call);
int solve_spectral(const Call& call);

}  // namespace cuferry::libraries::solver::cpu
