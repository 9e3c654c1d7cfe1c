// Level 1's routines that have a result, and those over 16-bit elements.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "runtime/libraries/blas/cpu/elements.hpp"
#include "runtime/libraries/blas/cpu/openblas.hpp"
#include "runtime/libraries/blas/cpu/routines.hpp"

namespace cuferry::libraries::blas::cpu {
namespace {

// A GPU sums as a tree, and programs' tolerances count on that accuracy. So pieces of this length are summed in double.
constexpr int piece_length = 8192;

// A vector as BLAS can take it, a piece at a time.
class Pieces {
 public:
  Pieces(cudaDataType type, void* data, int n, int step)
      : type_(type), step_(step), first_(static_cast<char*>(data) - (step < 0 ? offset(n - 1) : 0)) {
    if (is_16_bit(type)) widened_.resize(std::clamp(n, 0, piece_length));
  }

  cudaDataType type() const { return is_16_bit(type_) ? CUDA_R_32F : type_; }
  int step() const { return is_16_bit(type_) ? 1 : step_; }

  void* load(int start, int length) {
    // With a negative step, BLAS takes the address of the last element.
    if (!is_16_bit(type_)) return first_ + offset(step_ < 0 ? start + length - 1 : start);
    widen(type_, first_ + offset(start), length, widened_.data(), step_);
    return widened_.data();
  }

  void store(int start, int length) {
    if (is_16_bit(type_)) narrow(type_, widened_.data(), length, first_ + offset(start), step_);
  }

 private:
  Word offset(Word index) const { return index * step_ * Word(size_of(type_)); }

  cudaDataType type_;
  int step_;
  char* first_;
  std::vector<float> widened_;
};

template <class Body>
void for_each_piece(int n, const Body& body) {
  for (int start = 0, length = 0; start < n; start += length) body(start, length = std::min(piece_length, n - start));
}

template <class... Arguments>
double real_result(const Fortran& routine, cudaDataType type, const Arguments&... arguments) {
  return real_type(type) == CUDA_R_32F ? routine.operator()<float>(arguments...)
                                       : routine.operator()<double>(arguments...);
}

void measure(const char* name, int n, void* data, cudaDataType type, int step, void* result) {
  Pieces x(type, data, n, step);
  const std::string prefix = is_complex(type) ? std::string(1, prefix_of(real_type(type))) : "";
  const Fortran routine(prefix + prefix_of(x.type()) + name);
  const bool is_norm = std::strcmp(name, "nrm2") == 0;
  double total = 0;
  for_each_piece(step > 0 ? n : 0, [&](int start, int length) {
    const double part = real_result(routine, x.type(), length, x.load(start, length), x.step());
    total = is_norm ? std::hypot(total, part) : total + part;
  });
  write(real_type(type), total, result);
}

void asum(const Call& call, int n, void* x, int incx, void* result) {
  measure("asum", n, x, call.routine.type, incx, result);
}
void nrm2(const Call& call, int n, void* x, int incx, void* result) {
  measure("nrm2", n, x, call.routine.type, incx, result);
}
void nrm2_ex(const Call&, int n, void* x, cudaDataType type, int incx, void* result, cudaDataType, cudaDataType) {
  measure("nrm2", n, x, type, incx, result);
}

void extremum(const Call& call, int n, void* x, int incx, void* result) {
  const Fortran routine('i' + std::string(call.routine.name + 1));
  const std::int64_t position = n > 0 && incx > 0 ? routine.operator()<int>(n, x, incx) : 0;
  std::memcpy(result, &position, call.routine.index_size);
}

void dot_ex(const Call& call, int n, void* x_data, cudaDataType type, int incx, void* y_data, cudaDataType, int incy,
            void* result, cudaDataType, cudaDataType) {
  Pieces x(type, x_data, n, incx), y(type, y_data, n, incy);
  std::complex<double> total;
  if (is_complex(type)) {
    // Fortran's compilers differ in how they return a complex number.
    const char* name = std::strstr(call.routine.name, "otc") ? "dotc_sub" : "dotu_sub";
    auto* routine = reinterpret_cast<void (*)(int, void*, int, void*, int, void*)>(
        find_symbol("cblas_" + std::string(1, prefix_of(type)) + name));
    for_each_piece(n, [&](int start, int length) {
      double part[2];
      routine(length, x.load(start, length), incx, y.load(start, length), incy, part);
      total += read(type, part);
    });
  } else {
    const Fortran routine(x.type(), "dot");
    for_each_piece(n, [&](int start, int length) {
      total += real_result(routine, x.type(), length, x.load(start, length), x.step(), y.load(start, length), y.step());
    });
  }
  write(type, total, result);
}

void dot(const Call& call, int n, void* x, int incx, void* y, int incy, void* result) {
  const cudaDataType type = call.routine.type;
  dot_ex(call, n, x, type, incx, y, type, incy, result, type, type);
}

void scal_ex(const Call&, int n, const void* alpha, cudaDataType alpha_type, void* data, cudaDataType type, int incx,
             cudaDataType) {
  Pieces x(type, data, n, incx);
  const Fortran routine(x.type(), "scal");
  // OpenBLAS would store zeros, where a GPU keeps a NaN.
  const bool multiplies_by_zero = is_zero(alpha, alpha_type);
  for_each_piece(n, [&](int start, int length) {
    void* piece = x.load(start, length);
    if (multiplies_by_zero) {
      with_type(x.type(), [&]<class T>(T) {
        for (Word i = 0; i < length; ++i) static_cast<T*>(piece)[i * x.step()] *= 0;
      });
    } else {
      routine(length, alpha, piece, x.step());
    }
    x.store(start, length);
  });
}

void scal(const Call& call, int n, const void* alpha, void* x, int incx) {
  const cudaDataType type = call.routine.type;
  const bool has_real_alpha = std::strlen(call.routine.name) > std::strlen("Cscal");
  if (is_zero(alpha, has_real_alpha ? real_type(type) : type))
    scal_ex(call, n, alpha, real_type(type), x, type, incx, type);
  else
    Fortran(type, call.routine.name + 1)(n, alpha, x, incx);
}

void axpy_ex(const Call&, int n, const void* alpha, cudaDataType, void* x_data, cudaDataType type, int incx,
             void* y_data, cudaDataType, int incy, cudaDataType) {
  Pieces x(type, x_data, n, incx), y(type, y_data, n, incy);
  const Fortran routine(x.type(), "axpy");
  for_each_piece(n, [&](int start, int length) {
    routine(length, alpha, x.load(start, length), x.step(), y.load(start, length), y.step());
    y.store(start, length);
  });
}

constexpr Special routines[] = {
    special<scal>("scal"),      special<asum>("asum"),     special<nrm2>("nrm2"),     special<nrm2_ex>("Nrm2Ex"),
    special<extremum>("amax"),  special<extremum>("amin"), special<dot>("dot"),       special<dot>("dotu"),
    special<dot>("dotc"),       special<dot_ex>("DotEx"),  special<dot_ex>("DotcEx"), special<scal_ex>("ScalEx"),
    special<axpy_ex>("AxpyEx"),
};

}  // namespace

std::span<const Special> vector_routines() { return routines; }

}  // namespace cuferry::libraries::blas::cpu
