// Fortran takes everything by address, and options as letters.
#include "runtime/libraries/solver/cpu/lapack.hpp"

#include <climits>
#include <cmath>
#include <stdexcept>

#include "runtime/libraries/blas/cpu/openblas.hpp"

namespace cuferry::libraries::solver::cpu {
namespace {

using blas::cpu::Fortran;
using blas::cpu::letter_of;

Operand resolve(const Call& call, Role role) {
  using enum Role;
  const Word value = call[role];
  switch (role) {
    case uplo:
      return letter_of(cublasFillMode_t(value));
    case diag:
      return letter_of(cublasDiagType_t(value));
    case side:
      return letter_of(cublasSideMode_t(value));
    case trans:
      // Not every version of OpenBLAS takes 'C' for real elements.
      return value == CUBLAS_OP_C && !is_complex(call.type) ? 'T' : letter_of(cublasOperation_t(value));
    case jobz:
      return value ? 'V' : 'N';
    case jobu:
    case jobv:
      return char(value);
    default:
      if (role >= A) return call.pointer<const void>(role);
      return is_leading_dimension(role) ? std::max(1, int(value)) : int(value);
  }
}

// The arguments of one call, and the memory behind them.
class Frame {
 public:
  Frame(const Call& call, std::initializer_list<Operand> operands) {
    // Addresses are taken of its elements.
    values_.reserve(operands.size());
    for (const Operand& given : operands) {
      const Role* role = std::get_if<Role>(&given);
      const Operand& value = values_.emplace_back(role ? resolve(call, *role) : given);
      if (const auto* number = std::get_if<int>(&value)) addresses.push_back(number);
      if (const auto* letter = std::get_if<char>(&value)) addresses.push_back(letter);
      if (const auto* array = std::get_if<const void*>(&value)) addresses.push_back(*array);
      if (const auto* kind = std::get_if<Workspace>(&value)) add(*kind, call.type);
    }
  }

  bool has_workspace() const { return count_ > 0; }

  // Until now the lengths were -1, which made the routine write the best ones in the arrays.
  void allocate() {
    for (Space& space : std::span(spaces_).first(count_)) {
      const char* answer = space.array.data();
      // A float may have been rounded down.
      const double best = space.is_integer ? *reinterpret_cast<const int*>(answer)
                                           : std::ceil(number_at(space.type, answer, 0).real() * (1 + 0x1p-22));
      space.length = int(std::clamp<double>(best, 1, INT_MAX));
      space.array = Array(space.type, space.length);
      addresses[space.place] = space.array.data();
    }
  }

  std::vector<const void*> addresses;

 private:
  struct Space {
    Array array{CUDA_C_64F, 1};
    cudaDataType type = CUDA_R_32F;
    bool is_integer = false;
    int length = -1;
    std::size_t place = 0;
  };

  void add(Workspace kind, cudaDataType type) {
    if (kind == Workspace::reals && !is_complex(type)) return;
    Space& space = spaces_.at(count_++);
    space.is_integer = kind == Workspace::integers;
    if (!space.is_integer) space.type = kind == Workspace::reals ? real_type(type) : type;
    space.place = addresses.size();
    addresses.push_back(space.array.data());
    addresses.push_back(&space.length);
  }

  std::vector<Operand> values_;
  std::array<Space, 3> spaces_;
  std::size_t count_ = 0;
};

}  // namespace

int lapack(const Call& call, const std::string& name, std::initializer_list<Operand> operands) {
  const Fortran routine(call.type, name.c_str());
  Frame frame(call, operands);
  int info = 0;
  frame.addresses.push_back(&info);
  if (frame.has_workspace()) {
    routine.call(frame.addresses);
    frame.allocate();
  }
  routine.call(frame.addresses);
  if (info < 0) throw std::runtime_error("LAPACK's " + name + " refused its argument " + std::to_string(-info));
  return info;
}

void auxiliary(const Call& call, const std::string& name, std::initializer_list<Operand> operands) {
  Fortran(call.type, name.c_str()).call(Frame(call, operands).addresses);
}

}  // namespace cuferry::libraries::solver::cpu
