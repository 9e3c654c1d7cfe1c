// nvcc: -std=c++17 -lcusolver
// cuSOLVER's dense routines in each element type, against their definitions: residuals, orthogonality, `info` and
// statuses. Every matrix has padding, which must stay as it is. All work is in a stream that waits for no other.
#include <cuda_runtime.h>
#include <cusolverDn.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstring>
#include <vector>

#include "../topics.h"

using Complex = std::complex<double>;

#ifdef OVER_HIP
const bool over_hip = true;
#else
const bool over_hip = false;
#endif

// cuferry has the version of CUDA 12.8. That of CUDA 13 has a few habits that no program should rely on.
const bool is_cuda_13 = CUSOLVER_VER_MAJOR >= 12;

const auto LOWER = CUBLAS_FILL_MODE_LOWER, UPPER = CUBLAS_FILL_MODE_UPPER;
const auto LEFT = CUBLAS_SIDE_LEFT, RIGHT = CUBLAS_SIDE_RIGHT;
const auto VECTORS = CUSOLVER_EIG_MODE_VECTOR, VALUES = CUSOLVER_EIG_MODE_NOVECTOR;
const auto PLAIN = CUBLAS_OP_N;

const char* topic = "";
char letter = 'D';
cudaDataType type, real_type;
cublasOperation_t ADJOINT;
cudaStream_t stream;
cusolverDnHandle_t h;
cusolverDnParams_t params;
int failures, *info;

void equal(int line, const char* text, double got, double expected, double tolerance = 0) {
  if (std::abs(got - expected) <= tolerance) return;
  ++failures;
  printf("%s (%c), line %d: %.60s is %g, not %g\n", topic, letter, line, text, got, expected);
}
#define EQUAL(got, expected) equal(__LINE__, #got, got, expected)
#define OK(call) equal(__LINE__, #call, call, 0)
#define NEAR(a, b) equal(__LINE__, "the error of " #a, distance(a, b), 0, real_type == CUDA_R_32F ? 5e-5 : 1e-12)

void copy(void* to, const void* from, size_t size) {
  OK(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream));
  OK(cudaStreamSynchronize(stream));
}

// It leaves a value that no routine gives.
int take_info(int member = 0) {
  int value = 0, unset = 777;
  copy(&value, info + member, sizeof value);
  copy(info + member, &unset, sizeof unset);
  return value;
}

struct Matrix {
  Matrix(int rows, int columns) : rows(rows), columns(columns), values(rows * columns) {}
  Complex& operator()(int i, int j) { return values[i + j * rows]; }
  Complex operator()(int i, int j) const { return values[i + j * rows]; }
  int rows, columns;
  std::vector<Complex> values;
};

#define EACH(matrix) \
  for (int j = 0; j < (matrix).columns; ++j) \
    for (int i = 0; i < (matrix).rows; ++i)
#define MAKE(rows, columns, element) \
  Matrix made(rows, columns); \
  EACH(made) made(i, j) = element; \
  return made

double draw() {
  static unsigned state = 1;
  return int((state = state * 1664525 + 1013904223) >> 16) / 32768.0 - 1;
}
Matrix random(int m, int n) { MAKE(m, n, Complex(draw(), type == real_type ? 0 : draw())); }
Matrix identity(int m, int n, double value = 1) { MAKE(m, n, i == j ? value : 0); }
Matrix identity(int n) { return identity(n, n); }
Matrix adjoint(const Matrix& a) { MAKE(a.columns, a.rows, conj(a(j, i))); }
Matrix transposed(const Matrix& a) { MAKE(a.columns, a.rows, a(j, i)); }
Matrix block(const Matrix& a, int m, int n, int row = 0, int column = 0) { MAKE(m, n, a(i + row, j + column)); }
Matrix triangle(const Matrix& a, cublasFillMode_t fill) { MAKE(a.rows, a.columns, (fill == LOWER ? i >= j : i <= j) ? a(i, j) : 0); }
Matrix unit(const Matrix& a) { MAKE(a.rows, a.columns, i == j ? 1 : a(i, j)); }
Matrix diagonal(const Matrix& a) { MAKE(a.rows, a.columns, i == j ? a(i, j) : 0); }
Matrix band(const Matrix& v, int n, int row = 0, int column = 0) { MAKE(n, n, i - row == j - column && i >= row && j >= column ? v(i - row, 0) : 0); }
Matrix beside(const Matrix& a, const Matrix& b) { MAKE(a.rows, a.columns + b.columns, j < a.columns ? a(i, j) : b(i, j - a.columns)); }
Matrix operator+(const Matrix& a, const Matrix& b) { MAKE(a.rows, a.columns, a(i, j) + b(i, j)); }
Matrix operator*(const Matrix& a, const Matrix& b) {
  Matrix c(a.rows, b.columns);
  EACH(c) for (int k = 0; k < a.columns; ++k) c(i, j) += a(i, k) * b(k, j);
  return c;
}
Matrix hermitian(int n) {
  const Matrix a = random(n, n);
  return a + adjoint(a);
}
Matrix definite(int n) { return hermitian(n) + identity(n, n, 2 * n); }
Matrix gram(const Matrix& a) { return adjoint(a) * a; }
Matrix zero_column(Matrix a, int column) {
  for (int i = 0; i < a.rows; ++i) a(i, column) = 0;
  return a;
}

// Relative to b, and NaN if either has one.
double distance(const Matrix& a, const Matrix& b) {
  double error = 0, size = 1;
  EACH(b) error += norm(a(i, j) - b(i, j)), size += norm(b(i, j));
  return std::sqrt(error / size);
}

struct Pointer {
  template <class T>
  operator T*() const { return static_cast<T*>(data); }
  void* data = nullptr;
};

// Device memory whose bits are all set at first, with more of them behind it.
struct Buffer : Pointer {
  explicit Buffer(size_t size) : size(size) {
    OK(cudaMalloc(&data, size + 64));
    OK(cudaMemsetAsync(data, 0xff, size + 64, stream));
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() {
    char after[64];
    copy(after, static_cast<char*>(data) + size, 64);
    EQUAL(std::count(after, after + 64, char(0xff)), 64);
    cudaFree(data);
  }
  size_t size;
};

int size_of(cudaDataType t) { return t == CUDA_R_32F ? 4 : t == CUDA_C_64F ? 16 : 8; }

struct Device : Buffer {
  Device(int rows, int columns, cudaDataType t = type) : Buffer((rows + 3) * columns * size_of(t)), rows(rows), columns(columns), ld(rows + 3), t(t) {}
  explicit Device(const Matrix& a) : Device(a.rows, a.columns) { put(a); }

  void put(const Matrix& a) {
    std::vector<char> bytes(size, char(0xff));
    EACH(a) {
      const Complex wide = a(i, j);
      const std::complex<float> narrow(wide);
      memcpy(&bytes[(i + j * ld) * size_of(t)], real_type == CUDA_R_32F ? (void*)&narrow : (void*)&wide, size_of(t));
    }
    copy(data, bytes.data(), size);
  }

  Matrix get() const {
    std::vector<char> bytes(size);
    copy(bytes.data(), data, size);
    Matrix a(rows, columns);
    EACH(a) {
      std::complex<float> narrow;
      memcpy(real_type == CUDA_R_32F ? (void*)&narrow : (void*)&a(i, j), &bytes[(i + j * ld) * size_of(t)], size_of(t));
      if (real_type == CUDA_R_32F) a(i, j) = narrow;
      if (i == 0 && keeps_padding) EQUAL(std::count(&bytes[(rows + j * ld) * size_of(t)], bytes.data() + (j + 1) * ld * size_of(t), char(0xff)), 3 * size_of(t));
    }
    return a;
  }

  char* column(int j) const { return static_cast<char*>(data) + j * ld * size_of(t); }
  int rows, columns, ld;
  cudaDataType t;
  bool keeps_padding = true;
};

// A matrix and its leading dimension; and with its type before, as the 64-bit forms take them.
#define M(matrix) matrix, matrix.ld
#define XM(matrix) matrix.t, matrix, matrix.ld
#define TWINS(real, complex, ...) \
  (letter == 'S' ? cusolverDnS##real(h, __VA_ARGS__) : letter == 'D' ? cusolverDnD##real(h, __VA_ARGS__) \
   : letter == 'C' ? cusolverDnC##complex(h, __VA_ARGS__) : cusolverDnZ##complex(h, __VA_ARGS__))
#define CALL(name, ...) TWINS(name, name, __VA_ARGS__)
#define DONE(call) (OK(call), equal(__LINE__, "info", take_info(), 0))

int lwork;
size_t device_bytes, host_bytes;
// These run a routine with just the workspace that it asks for. Its query takes the same arguments.
#define RUN_TWINS(real, complex, tail, ...) \
  do { \
    OK(TWINS(real##_bufferSize, complex##_bufferSize, __VA_ARGS__, &lwork tail)); \
    OK(TWINS(real, complex, __VA_ARGS__, Buffer(lwork * size_of(type)), lwork, info tail)); \
  } while (false)
#define RUN(name, ...) RUN_TWINS(name, name, , __VA_ARGS__)
#define RUN_64(name, tail, ...) \
  do { \
    OK(cusolverDnX##name##_bufferSize(h, __VA_ARGS__, &device_bytes, &host_bytes)); \
    OK(cusolverDnX##name(h, __VA_ARGS__, Buffer(device_bytes), device_bytes, std::vector<char>(host_bytes).data(), host_bytes tail)); \
  } while (false)
#define AND(...) , __VA_ARGS__
#define SOLVED EQUAL(take_info(), 0)

void cholesky() {
  const int n = 9;
  const Matrix a = definite(n), x = random(n, 2), other = random(n, n);
  for (const auto fill : {LOWER, UPPER}) {
    // The other triangle is not read, and stays as it is.
    Matrix given = a;
    EACH(a) if (fill == LOWER ? i < j : i > j) given(i, j) = other(i, j);
    Device A(given), B(a * x), A64(given), B64(a * x);
    RUN(potrf, fill, n, M(A));
    SOLVED;
    const Matrix factor = triangle(A.get(), fill);
    NEAR(gram(fill == LOWER ? adjoint(factor) : factor), a);
    NEAR(A.get() + triangle(given, fill), factor + given);
    DONE(CALL(potrs, fill, n, 2, M(A), M(B), info));
    NEAR(B.get(), x);
    RUN_64(potrf, AND(info), params, fill, n, XM(A64), type);
    SOLVED;
    DONE(cusolverDnXpotrs(h, params, fill, n, 2, XM(A64), XM(B64), info));
    NEAR(B64.get(), x);
    RUN(potri, fill, n, M(A));
    SOLVED;
    Matrix inverse = triangle(A.get(), fill);
    EACH(a) if (fill == LOWER ? i < j : i > j) inverse(i, j) = conj(inverse(j, i));
    NEAR(inverse * a, identity(n));
    given(4, 4) = -1;
    A.put(given);
    RUN(potrf, fill, n, M(A));
    EQUAL(take_info(), 5);
  }
}

void batched_cholesky() {
  const int n = 5;
  const Matrix a = definite(n), b = definite(n), x = random(n, 1);
  Matrix bad = a;
  bad(2, 2) = -1;
  Device A(beside(beside(a, b), bad)), B(beside(a * x, b * x));
  char* members[] = {A.column(0), A.column(n), A.column(2 * n), B.column(0), B.column(1)};
  Buffer as(24), bs(16);
  copy(as, members, 24);
  copy(bs, members + 3, 16);
  DONE(CALL(potrfBatched, LOWER, n, as, A.ld, info, 3));
  EQUAL(take_info(1), 0);
  EQUAL(take_info(2), 3);
  DONE(CALL(potrsBatched, LOWER, n, 1, as, A.ld, bs, B.ld, info, 2));
  EQUAL(take_info(1), 777);
  NEAR(B.get(), beside(x, x));
}

void triangular() {
  if (over_hip) return EQUAL(CALL(lauum, LOWER, 0, nullptr, 1, nullptr, 0, info), CUSOLVER_STATUS_NOT_SUPPORTED);
  const int n = 7;
  for (const auto fill : {LOWER, UPPER}) {
    const Matrix a = triangle(definite(n), fill), small = triangle(random(n, n), fill);
    Device A(a), Unit(small), Product(a), Singular(zero_column(a, 3));
    RUN_64(trtri, AND(info), fill, CUBLAS_DIAG_NON_UNIT, n, XM(A));
    SOLVED;
    NEAR(A.get() * a, identity(n));
    RUN_64(trtri, AND(info), fill, CUBLAS_DIAG_UNIT, n, XM(Unit));
    NEAR(unit(Unit.get()) * unit(small), identity(n));
    RUN_64(trtri, AND(info), fill, CUBLAS_DIAG_NON_UNIT, n, XM(Singular));
    EQUAL(take_info(), 4);
    RUN(lauum, fill, n, M(Product));
    NEAR(Product.get(), triangle(gram(fill == LOWER ? a : adjoint(a)), fill));
  }
}

void factor_lu(Device& A, int* pivots) {
  OK(CALL(getrf_bufferSize, A.rows, A.columns, M(A), &lwork));
  OK(CALL(getrf, A.rows, A.columns, M(A), Buffer(lwork * size_of(type)), pivots, info));
}

void factor_lu_64(Device& A, int64_t* pivots) {
  OK(cusolverDnXgetrf_bufferSize(h, params, A.rows, A.columns, XM(A), type, &device_bytes, &host_bytes));
  OK(cusolverDnXgetrf(h, params, A.rows, A.columns, XM(A), pivots, type, Buffer(device_bytes), device_bytes,
                      std::vector<char>(host_bytes).data(), host_bytes, info));
}

Matrix lu_product(const Matrix& f) {
  const int k = std::min(f.rows, f.columns);
  return unit(triangle(block(f, f.rows, k), LOWER)) * triangle(block(f, k, f.columns), UPPER);
}

void lu() {
  for (const auto [m, n] : {std::pair(11, 6), {6, 11}, {1, 3}, {37, 37}}) {
    const int k = std::min(m, n);
    const Matrix a = random(m, n), dominant = a + identity(m, n, m + n);
    Device A(a), A64(a), InOrder(dominant), Swapped(a);
    Buffer pivots(4 * k), pivots64(8 * k);
    factor_lu(A, pivots);
    SOLVED;
    factor_lu_64(A64, pivots64);
    SOLVED;
    int rows[37];
    int64_t rows64[37];
    copy(rows, pivots, 4 * k);
    copy(rows64, pivots64, 8 * k);
    Matrix swapped = a;
    for (int i = 0; i < k; ++i) {
      EQUAL(rows64[i], rows[i]);
      for (int j = 0; j < n; ++j) std::swap(swapped(i, j), swapped(std::clamp(rows[i], 1, m) - 1, j));
    }
    NEAR(lu_product(A.get()), swapped);
    NEAR(lu_product(A64.get()), swapped);
    factor_lu(InOrder, nullptr);
    SOLVED;
    NEAR(lu_product(InOrder.get()), dominant);
    if (over_hip) continue;
    OK(CALL(laswp, n, M(Swapped), 1, k, pivots, 1));
    NEAR(Swapped.get(), swapped);
  }
  Device Singular(zero_column(zero_column(random(6, 6), 2), 4));
  factor_lu(Singular, Buffer(24));
  EQUAL(take_info(), 3);
  Singular.put(zero_column(identity(6), 3));
  factor_lu(Singular, nullptr);
  EQUAL(take_info(), 4);
}

void lu_solves() {
  const int n = 8;
  const Matrix x = random(n, 3), dominant = random(n, n) + identity(n, n, n);
  const Matrix a = beside(block(dominant, n, n - 3, 0, 3), block(dominant, n, 3));
  Device A(a), A64(a), InOrder(dominant);
  Buffer pivots(4 * n), pivots64(8 * n);
  factor_lu(A, pivots);
  factor_lu_64(A64, pivots64);
  factor_lu(InOrder, nullptr);
  for (const auto op : {PLAIN, CUBLAS_OP_T, ADJOINT}) {
    const auto times_x = [&](const Matrix& f) { return (op == PLAIN ? f : op == CUBLAS_OP_T ? transposed(f) : adjoint(f)) * x; };
    Device B(times_x(a)), B64(times_x(a)), C(times_x(dominant));
    DONE(CALL(getrs, op, n, 3, M(A), pivots, M(B), info));
    DONE(cusolverDnXgetrs(h, params, op, n, 3, XM(A64), pivots64, XM(B64), info));
    DONE(CALL(getrs, op, n, 3, M(InOrder), nullptr, M(C), info));
    NEAR(B.get(), x);
    NEAR(B64.get(), x);
    NEAR(C.get(), x);
  }
}

#define SOLVE(name, ...) \
  (letter == 'S' ? cusolverDnSS##name(h, __VA_ARGS__) : letter == 'D' ? cusolverDnDS##name(h, __VA_ARGS__) \
   : letter == 'C' ? cusolverDnCC##name(h, __VA_ARGS__) : cusolverDnZZ##name(h, __VA_ARGS__))

void whole_systems() {
  const int m = 12, n = 7;
  const Matrix a = definite(n), x = random(n, 1), tall = random(m, n) + identity(m, n, 4), b = random(m, 1);
  Device A(a), B(a * x), X(n, 1), Tall(tall), Right(b), Y(m, 1), Z(n, 1);
  Buffer pivots(4 * n);
  int iterations = -777;
  OK(SOLVE(gesv_bufferSize, n, 1, M(A), pivots, M(B), M(X), nullptr, &device_bytes));
  DONE(SOLVE(gesv, n, 1, M(A), pivots, M(B), M(X), Buffer(device_bytes), device_bytes, &iterations, info));
  EQUAL(iterations >= 0, true);
  NEAR(X.get(), x);
  NEAR(A.get(), a);
  NEAR(B.get(), a * x);
  OK(SOLVE(gels_bufferSize, m, n, 1, M(Tall), M(Right), M(Y), nullptr, &device_bytes));
  DONE(SOLVE(gels, m, n, 1, M(Tall), M(Right), M(Y), Buffer(device_bytes), device_bytes, &iterations, info));
  NEAR(gram(tall) * block(Y.get(), n, 1), adjoint(tall) * b);
  if (!is_cuda_13) NEAR(Tall.get(), tall);

  cusolverDnIRSParams_t settings;
  cusolverDnIRSInfos_t report;
  OK(cusolverDnIRSParamsCreate(&settings));
  OK(cusolverDnIRSInfosCreate(&report));
  const auto precision = letter == 'S' ? CUSOLVER_R_32F : letter == 'D' ? CUSOLVER_R_64F : letter == 'C' ? CUSOLVER_C_32F : CUSOLVER_C_64F;
  OK(cusolverDnIRSParamsSetSolverPrecisions(settings, precision, type == real_type ? CUSOLVER_R_32F : CUSOLVER_C_32F));
  OK(cusolverDnIRSParamsSetRefinementSolver(settings, CUSOLVER_IRS_REFINE_CLASSICAL));
  OK(cusolverDnIRSXgesv_bufferSize(h, settings, n, 1, &device_bytes));
  DONE(cusolverDnIRSXgesv(h, settings, report, n, 1, M(A), M(B), M(Z), Buffer(device_bytes), device_bytes, &iterations, info));
  NEAR(Z.get(), x);
  OK(cusolverDnIRSInfosDestroy(report));
  OK(cusolverDnIRSParamsDestroy(settings));
}

void indefinite() {
  const int n = 6;
  const Matrix r = random(n, n), x = random(n, 2);
  // Its small diagonal calls for pivots of two rows.
  Matrix a = r + transposed(r);
  for (int i = 0; i < n; ++i) a(i, n - 1 - i) += 6;
  for (const auto fill : {LOWER, UPPER}) {
    Device A(triangle(a, fill)), B(a * x);
    Buffer pivots(4 * n), pivots64(8 * n);
    OK(CALL(sytrf_bufferSize, n, M(A), &lwork));
    DONE(CALL(sytrf, fill, n, M(A), pivots, Buffer(lwork * size_of(type)), lwork, info));
    int rows[n];
    copy(rows, pivots, sizeof rows);
    EQUAL(*std::min_element(rows, rows + n) < 0, true);
    if (over_hip) continue;
    copy(pivots64, std::vector<int64_t>(rows, rows + n).data(), 8 * n);
    RUN_64(sytrs, AND(info), fill, n, 2, XM(A), pivots64, XM(B));
    SOLVED;
    NEAR(B.get(), x);
    // Its sytri does nothing.
    if (!is_cuda_13) {
      RUN(sytri, fill, n, M(A), pivots);
      SOLVED;
      Matrix inverse = triangle(A.get(), fill);
      EACH(a) if (fill == LOWER ? i < j : i > j) inverse(i, j) = inverse(j, i);
      NEAR(inverse * a, identity(n));
    }

    const Matrix dominant = r + transposed(r) + identity(n, n, 2 * n);
    A.put(triangle(dominant, fill));
    OK(CALL(sytrf_bufferSize, n, M(A), &lwork));
    DONE(CALL(sytrf, fill, n, M(A), nullptr, Buffer(lwork * size_of(type)), lwork, info));
    const Matrix factor = unit(triangle(fill == LOWER ? A.get() : transposed(A.get()), LOWER));
    NEAR(factor * diagonal(A.get()) * transposed(factor), dominant);
    B.put(dominant * x);
    RUN_64(sytrs, AND(info), fill, n, 2, XM(A), nullptr, XM(B));
    NEAR(B.get(), x);
  }
}

void qr() {
  const int m = 10, n = 6;
  const Matrix a = random(m, n), c = random(m, m);
  Device A(a), A64(a), tau(n, 1), tau64(n, 1);
  OK(CALL(geqrf_bufferSize, m, n, M(A), &lwork));
  DONE(CALL(geqrf, m, n, M(A), tau, Buffer(lwork * size_of(type)), lwork, info));
  RUN_64(geqrf, AND(info), params, m, n, XM(A64), type, tau64, type);
  SOLVED;
  NEAR(A64.get(), A.get());
  NEAR(tau64.get(), tau.get());
  Device Q(beside(A.get(), Matrix(m, m - n)));
  RUN_TWINS(orgqr, ungqr, , m, m, n, M(Q), tau);
  SOLVED;
  const Matrix q = Q.get();
  NEAR(gram(q), identity(m));
  NEAR(q * triangle(A.get(), UPPER), a);
  for (const auto side : {LEFT, RIGHT}) {
    for (const auto op : {PLAIN, ADJOINT}) {
      const Matrix given = side == LEFT ? block(c, m, 3) : block(c, 3, m), factor = op == PLAIN ? q : adjoint(q);
      Device C(given);
      RUN_TWINS(ormqr, unmqr, , side, op, C.rows, C.columns, n, M(A), tau, M(C));
      SOLVED;
      NEAR(C.get(), side == LEFT ? factor * given : given * factor);
    }
  }
  if (over_hip) return;
  const Matrix v = unit(triangle(A.get(), LOWER));
  Device V(v), T(n, n);
  RUN_64(larft, , params, CUBLAS_DIRECT_FORWARD, CUBLAS_STOREV_COLUMNWISE, m, n, XM(V), type, tau, XM(T), type);
  NEAR(q + v * T.get() * adjoint(v), identity(m));
}

void reductions() {
  const int m = 9, n = 6;
  const Matrix a = random(m, n), s = hermitian(n), c = random(n, 2);
  Device A(a), d(n, 1, real_type), e(n, 1, real_type), tauq(n, 1), taup(n, 1);
  OK(CALL(gebrd_bufferSize, m, n, &lwork));
  DONE(CALL(gebrd, m, n, M(A), d, e, tauq, taup, Buffer(lwork * size_of(type)), lwork, info));
  Device Q(A.get()), P(block(A.get(), n, n));
  RUN_TWINS(orgbr, ungbr, , LEFT, m, n, n, M(Q), tauq);
  RUN_TWINS(orgbr, ungbr, , RIGHT, n, n, m, M(P), taup);
  SOLVED;
  NEAR(Q.get() * (band(d.get(), n) + band(e.get(), n, 0, 1)) * P.get(), a);
  for (const auto fill : {LOWER, UPPER}) {
    Device S(triangle(s, fill)), C(c);
    RUN_TWINS(sytrd, hetrd, , fill, n, M(S), d, e, tauq);
    SOLVED;
    RUN_TWINS(ormtr, unmtr, , LEFT, fill, PLAIN, n, 2, M(S), tauq, M(C));
    RUN_TWINS(orgtr, ungtr, , fill, n, M(S), tauq);
    SOLVED;
    const Matrix q = S.get();
    NEAR(q * (band(d.get(), n) + band(e.get(), n, 0, 1) + band(e.get(), n, 1, 0)) * adjoint(q), s);
    NEAR(C.get(), q * c);
  }
}

#define EIGENPAIRS(a, vectors, values) \
  (NEAR(a * vectors, vectors * band(values, vectors.columns)), NEAR(gram(vectors), identity(vectors.columns)))

void eigenvalues() {
  const int n = 8;
  const Matrix a = hermitian(n), b = hermitian(n);
  syevjInfo_t jacobi;
  OK(cusolverDnCreateSyevjInfo(&jacobi));
  OK(cusolverDnXsyevjSetMaxSweeps(jacobi, 30));
  for (const auto fill : {LOWER, UPPER}) {
    Device A(triangle(a, fill)), W(n, 1, real_type);
    RUN_TWINS(syevd, heevd, , VECTORS, fill, n, M(A), W);
    SOLVED;
    const Matrix w = W.get();
    EIGENPAIRS(a, A.get(), w);
    for (int i = 1; i < n; ++i) EQUAL(w(i - 1, 0).real() < w(i, 0).real(), true);
    for (int form = 0; form < 4; ++form) {
      Device B(triangle(a, fill)), Values(n, 1, real_type);
      const auto job = form % 2 ? VECTORS : VALUES;
      if (form < 2) RUN_TWINS(syevj, heevj, AND(jacobi), job, fill, n, M(B), Values);
      else RUN_64(syevd, AND(info), params, job, fill, n, XM(B), real_type, Values, type);
      SOLVED;
      NEAR(Values.get(), w);
      if (job == VECTORS) EIGENPAIRS(a, B.get(), w);
    }
  }
  int sweeps = -1;
  double residual = -1;
  OK(cusolverDnXsyevjGetSweeps(h, jacobi, &sweeps));
  OK(cusolverDnXsyevjGetResidual(h, jacobi, &residual));
  EQUAL(sweeps >= 0 && sweeps <= 30 && residual >= 0 && residual < 1e-4, true);
  for (const bool is_64 : {false, true}) {
    Device A(beside(a, b)), W(2 * n, 1, real_type);
    if (is_64) {
      OK(cusolverDnXsyevBatched_bufferSize(h, params, VECTORS, LOWER, n, XM(A), real_type, W, type, &device_bytes, &host_bytes, 2));
      OK(cusolverDnXsyevBatched(h, params, VECTORS, LOWER, n, XM(A), real_type, W, type, Buffer(device_bytes), device_bytes, std::vector<char>(host_bytes).data(), host_bytes, info, 2));
    } else {
      RUN_TWINS(syevjBatched, heevjBatched, AND(jacobi, 2), VECTORS, LOWER, n, M(A), W);
    }
    EQUAL(take_info(0) | take_info(1), 0);
    EIGENPAIRS(a, block(A.get(), n, n), W.get());
    EIGENPAIRS(b, block(A.get(), n, n, 0, n), block(W.get(), n, 1, n));
  }
  EQUAL(cusolverDnXsyevjGetSweeps(h, jacobi, &sweeps), CUSOLVER_STATUS_NOT_SUPPORTED);
  OK(cusolverDnDestroySyevjInfo(jacobi));
}

void ranges() {
  const int n = 8;
  // Its eigenvalues are near 0, 20, 40 and so on.
  Matrix a = hermitian(n);
  for (int i = 0; i < n; ++i) a(i, i) += 20 * (n - 1 - i);
  const struct { cusolverEigRange_t range; int first, count; } cases[] = {{CUSOLVER_EIG_RANGE_ALL, 0, n}, {CUSOLVER_EIG_RANGE_I, 1, 4}, {CUSOLVER_EIG_RANGE_V, 3, 2}};
  for (const auto [range, first, count] : cases) {
    for (int form = 0; form < 3; ++form) {
      Device A(a), B(identity(n)), W(n, 1, real_type);
      int found = -1;
      int64_t found64 = -1;
      float narrow[] = {50, 90};
      double wide[] = {50, 90};
      char* bounds = real_type == CUDA_R_32F ? (char*)narrow : (char*)wide;
      if (form == 0) RUN_TWINS(syevdx, heevdx, , VECTORS, range, LOWER, n, M(A), 50, 90, 2, 5, &found, W);
      if (form == 1) RUN_TWINS(sygvdx, hegvdx, , CUSOLVER_EIG_TYPE_1, VECTORS, range, UPPER, n, M(A), M(B), 50, 90, 2, 5, &found, W);
      if (form == 2) RUN_64(syevdx, AND(info), params, VECTORS, range, LOWER, n, XM(A), bounds, bounds + size_of(real_type), 2, 5, &found64, real_type, W, type);
      EQUAL(form == 2 ? found64 : found, count);
      SOLVED;
      EQUAL(std::round(W.get()(0, 0).real() / 20), first);
      EIGENPAIRS(a, block(A.get(), n, count), W.get());
    }
  }
}

void generalised_eigenvalues() {
  const int n = 7;
  const Matrix a = hermitian(n), b = definite(n);
  syevjInfo_t jacobi;
  OK(cusolverDnCreateSyevjInfo(&jacobi));
  for (int form = 0; form < 6; ++form) {
    const auto kind = cusolverEigType_t(1 + form % 3);
    const auto fill = form % 2 ? UPPER : LOWER;
    Device A(triangle(a, fill)), B(triangle(b, fill)), W(n, 1, real_type);
    if (form < 3) RUN_TWINS(sygvd, hegvd, , kind, VECTORS, fill, n, M(A), M(B), W);
    else RUN_TWINS(sygvj, hegvj, AND(jacobi), kind, VECTORS, fill, n, M(A), M(B), W);
    SOLVED;
    const Matrix v = A.get(), scaled = v * band(W.get(), n);
    NEAR(kind == 1 ? a * v : kind == 2 ? a * b * v : b * a * v, kind == 1 ? b * scaled : scaled);
    NEAR(kind == 3 ? v * adjoint(v) : adjoint(v) * b * v, kind == 3 ? b : identity(n));
  }
  Matrix bad = b;
  bad(2, 2) = -1;
  Device A(a), B(bad), W(n, 1, real_type);
  RUN_TWINS(sygvd, hegvd, , CUSOLVER_EIG_TYPE_1, VALUES, LOWER, n, M(A), M(B), W);
  EQUAL(take_info(), n + 3);
  OK(cusolverDnDestroySyevjInfo(jacobi));
}

void nonsymmetric_eigenvalues() {
  if (over_hip) return;
  const int n = 6;
  const Matrix a = random(n, n);
  Device A(a), W(n, 1, real_type == CUDA_R_32F ? CUDA_C_32F : CUDA_C_64F), V(n, n);
  RUN_64(geev, AND(info), params, VALUES, VECTORS, n, XM(A), W.t, W, type, nullptr, 1, XM(V), type);
  SOLVED;
  // For a real matrix, two columns hold the parts of a conjugate pair.
  const Matrix w = W.get(), packed = V.get();
  Matrix v = packed;
  EACH(v) if (type == real_type && w(j, 0).imag() > 0) v(i, j + 1) = conj(v(i, j) += Complex(0, 1) * packed(i, j + 1));
  NEAR(a * v, v * band(w, n));
  NEAR(diagonal(gram(v)), identity(n));
}

void check_triplets(int line, const Matrix& a, const Matrix& u, const Matrix& s, const Matrix& v, int count) {
  const int before = failures;
  NEAR(a * block(v, v.rows, count), block(u, u.rows, count) * band(s, count));
  NEAR(adjoint(a) * block(u, u.rows, count), block(v, v.rows, count) * band(s, count));
  NEAR(gram(u), identity(u.columns));
  NEAR(gram(v), identity(v.columns));
  for (int i = 1; i < count; ++i) EQUAL(s(i - 1, 0).real() > s(i, 0).real(), true);
  if (failures != before) printf("  from line %d\n", line);
}
#define TRIPLETS(...) check_triplets(__LINE__, __VA_ARGS__)

void singular_values() {
  const int m = 9, n = 5;
  const Matrix a = random(m, n);
  Matrix s(n, 1);
  for (const bool is_64 : {false, true}) {
    for (const char* jobs : {"AA", "SS", "OS", "NN"}) {
      Device A(a), S(n, 1, real_type), U(m, jobs[0] == 'A' ? m : n), VT(n, n);
      OK(CALL(gesvd_bufferSize, m, n, &lwork));
      if (is_64) RUN_64(gesvd, AND(info), params, jobs[0], jobs[1], m, n, XM(A), real_type, S, XM(U), XM(VT), type);
      else OK(CALL(gesvd, jobs[0], jobs[1], m, n, M(A), S, M(U), M(VT), Buffer(lwork * size_of(type)), lwork, nullptr, info));
      SOLVED;
      if (jobs[0] == 'N') NEAR(S.get(), s);
      else TRIPLETS(a, (jobs[0] == 'O' ? A : U).get(), s = S.get(), adjoint(VT.get()), n);
    }
  }
}

void jacobi_singular_values() {
  gesvdjInfo_t jacobi;
  OK(cusolverDnCreateGesvdjInfo(&jacobi));
  for (const auto [m, n] : {std::pair(9, 5), {4, 7}}) {
    const int k = std::min(m, n);
    const Matrix a = random(m, n), b = random(m, n);
    Matrix s(k, 1);
    for (int form = 0; form < 5; ++form) {
      const int econ = form % 2;
      Device A(a), S(k, 1, real_type), U(m, econ ? k : m), V(n, econ ? k : n);
      double perturbation = -1;
      U.keeps_padding = V.keeps_padding = !is_cuda_13;
      if (form == 2 || form == 3) RUN_64(gesvdp, AND(info, &perturbation), params, VECTORS, econ, m, n, XM(A), real_type, S, XM(U), XM(V), type);
      else RUN_TWINS(gesvdj, gesvdj, AND(jacobi), form == 4 ? VALUES : VECTORS, econ, m, n, M(A), S, M(U), M(V));
      SOLVED;
      if (form == 2) EQUAL(perturbation, 0);
      if (form == 4) NEAR(S.get(), s);
      else TRIPLETS(a, U.get(), s = S.get(), V.get(), k);
    }
    Device A(beside(a, b)), S(2 * k, 1, real_type), U(m, 2 * m), V(n, 2 * n);
    RUN_TWINS(gesvdjBatched, gesvdjBatched, AND(jacobi, 2), VECTORS, m, n, M(A), S, M(U), M(V));
    EQUAL(take_info(0) | take_info(1), 0);
    for (int i = 0; i < 2; ++i)
      TRIPLETS(i ? b : a, block(U.get(), m, m, 0, i * m), block(S.get(), k, 1, i * k), block(V.get(), n, n, 0, i * n), k);
  }
  OK(cusolverDnDestroyGesvdjInfo(jacobi));
}

void truncated_singular_values() {
  const int m = 12, n = 6;
  const Matrix a = random(m, n), b = random(m, n);
  Matrix largest(n, 1);
  for (const int k : {n, 2}) {
    Device A(beside(a, b)), S(n, 2, real_type), U(m, 2 * n), V(n, 2 * n);
    double residuals[] = {-1, -1};
#define ARGUMENTS VECTORS, k, m, n, M(A), A.ld * n, S, S.ld, M(U), U.ld * n, M(V), V.ld * n
    OK(CALL(gesvdaStridedBatched_bufferSize, ARGUMENTS, &lwork, 2));
    OK(CALL(gesvdaStridedBatched, ARGUMENTS, Buffer(lwork * size_of(type)), lwork, info, residuals, 2));
    EQUAL(take_info(0) | take_info(1), 0);
    NEAR(A.get(), beside(a, b));
    for (int i = 0; i < 2; ++i) {
      TRIPLETS(i ? b : a, block(U.get(), m, k, 0, i * n), block(S.get(), k, 1, 0, i), block(V.get(), n, k, 0, i * n), k);
      equal(__LINE__, "the residual", residuals[i], 0, 1e-4);
    }
    if (k == n) largest = block(S.get(), 2, 1);
    NEAR(block(S.get(), 2, 1), largest);
  }
  if (over_hip) return;
  // It has rank 2, so that a randomised method is exact too.
  const Matrix low = random(m, 2) * random(2, n);
  Device A(low), S(n, 1, real_type), U(m, n), V(n, n);
  RUN_64(gesvdr, AND(info), params, 'S', 'S', m, n, 2, 2, 2, XM(A), real_type, S, XM(U), XM(V), type);
  SOLVED;
  const Matrix product = block(U.get(), m, 2) * band(S.get(), 2) * adjoint(block(V.get(), n, 2));
  equal(__LINE__, "the error of U S V^H", distance(product, low), 0, real_type == CUDA_R_32F ? 1e-3 : 1e-11);
  NEAR(gram(block(U.get(), m, 2)), identity(2));
}

void streams_and_graphs() {
  const Matrix a = definite(4), x = random(4, 1);
  Device A(a), Right(a * x), B(Matrix(4, 1));
  RUN(potrf, LOWER, 4, M(A));
  const auto solve = [&] {
    OK(cudaMemcpyAsync(B, Right, B.size, cudaMemcpyDeviceToDevice, stream));
    return CALL(potrs, LOWER, 4, 1, M(A), M(B), info);
  };
  OK(cudaLaunchHostFunc(stream, [](void*) { usleep(20000); }, nullptr));
  DONE(solve());
  NEAR(B.get(), x);

  cudaGraph_t graph;
  cudaGraphExec_t executable;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  EQUAL(solve(), over_hip ? CUSOLVER_STATUS_NOT_SUPPORTED : 0);
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&executable, graph, 0));
  for (int launch = 0; launch < 2 && !over_hip; ++launch) {
    const Matrix y = random(4, 1);
    Right.put(a * y);
    DONE(cudaGraphLaunch(executable, stream));
    NEAR(B.get(), y);
  }
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
}

// A matrix with a NaN must not pass for one that was solved.
void not_a_number() {
  Matrix a = definite(4);
  a(1, 1) = NAN;
  Device A(a), B(a), W(4, 1, real_type);
  RUN(potrf, LOWER, 4, M(A));
  EQUAL(take_info(), 2);
  RUN_TWINS(syevd, heevd, , VECTORS, LOWER, 4, M(B), W);
  EQUAL(take_info() > 0 && std::isnan(distance(W.get(), Matrix(4, 1))), true);
}

#define REFUSED(call, place) (EQUAL(call, CUSOLVER_STATUS_INVALID_VALUE), equal(__LINE__, "info", take_info(), place))

void arguments() {
  Device A(definite(4)), B(definite(4)), W(4, 1, real_type);
  Buffer work(1 << 22);
  const int size = 1 << 18;
  int found;
  take_info();
  REFUSED(CALL(potrf, CUBLAS_FILL_MODE_FULL, 4, M(A), work, size, info), -1);
  REFUSED(CALL(potrf, LOWER, -1, M(A), work, size, info), -2);
  REFUSED(CALL(potrf, LOWER, 4, A, 3, work, size, info), -4);
  REFUSED(CALL(getrf, 4, 4, A, 3, work, nullptr, info), -4);
  REFUSED(CALL(getrs, PLAIN, 4, 1, M(A), nullptr, B, 3, info), 777);
  REFUSED(TWINS(orgqr, ungqr, 3, 4, 3, M(A), B, work, size, info), -2);
  REFUSED(TWINS(syevd, heevd, cusolverEigMode_t(2), LOWER, 4, M(A), W, work, size, info), -1);
  REFUSED(TWINS(syevdx, heevdx, VALUES, CUSOLVER_EIG_RANGE_I, LOWER, 4, M(A), 0, 0, 1, 5, &found, W, work, size, info), -10);
  DONE(CALL(potrf, LOWER, 0, M(A), work, size, info));
  DONE(CALL(getrf, 0, 4, M(A), work, nullptr, info));
  EQUAL(cusolverDnDgetrf(nullptr, 4, 4, M(A), work, nullptr, info), CUSOLVER_STATUS_NOT_INITIALIZED);
  // A query takes placeholders.
  OK(CALL(potrf_bufferSize, LOWER, 4, nullptr, 1, &lwork));
  OK(CALL(gesvd_bufferSize, 3, 4, &lwork));
  REFUSED(cusolverDnXpotrf(h, params, LOWER, 4, type, A, 1, type, work, work.size, nullptr, 0, info), -4);
  REFUSED(cusolverDnXsyevd(h, params, VALUES, LOWER, 4, type, A, 1, real_type, W, type, work, work.size, nullptr, 0, info), -7);
  cudaStream_t given = nullptr;
  OK(cusolverDnGetStream(h, &given));
  EQUAL(given == stream, true);
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cudaMalloc(&info, 4 * sizeof(int)));
  OK(cusolverDnCreate(&h));
  if (failures) return 1;
  OK(cusolverDnSetStream(h, stream));
  OK(cusolverDnCreateParams(&params));
#define TOPIC_ROW(name) {#name, name}
  const struct { const char* name; void (*run)(); } topics[] = {
      TOPIC_ROW(cholesky), TOPIC_ROW(batched_cholesky), TOPIC_ROW(triangular), TOPIC_ROW(lu), TOPIC_ROW(lu_solves), TOPIC_ROW(whole_systems),
      TOPIC_ROW(qr), TOPIC_ROW(reductions), TOPIC_ROW(eigenvalues), TOPIC_ROW(ranges), TOPIC_ROW(generalised_eigenvalues),
      TOPIC_ROW(singular_values), TOPIC_ROW(jacobi_singular_values), TOPIC_ROW(truncated_singular_values),
      TOPIC_ROW(nonsymmetric_eigenvalues), TOPIC_ROW(indefinite), TOPIC_ROW(streams_and_graphs), TOPIC_ROW(not_a_number), TOPIC_ROW(arguments)};
  for (const auto [name, run] : topics) {
    if (!begins_topic(name)) continue;
    for (int i = 0; i < 4; ++i) {
      topic = name;
      letter = "SDCZ"[i];
      real_type = i % 2 ? CUDA_R_64F : CUDA_R_32F;
      type = i < 2 ? real_type : i % 2 ? CUDA_C_64F : CUDA_C_32F;
      ADJOINT = i < 2 ? CUBLAS_OP_T : CUBLAS_OP_C;
      for (int member = 0; member < 4; ++member) take_info(member);
      run();
    }
  }
  OK(cusolverDnDestroyParams(params));
  OK(cusolverDnDestroy(h));
  OK(cudaDeviceSynchronize());
  puts(failures ? "FAILED" : "PASSED");
  return failures != 0;
}
