// nvcc: -std=c++17 -lcusparse
// cuSPARSE's routines other than SpMV and SpMM, against dense arithmetic. Each topic runs for every type, index base and
// pointer mode, and for empty matrices. It works in a stream that is held up first, so a call that is out of order fails.
#include <cuda_runtime.h>
#include <cusparse.h>
#include <unistd.h>

#include <algorithm>
#include <complex>
#include <cstring>
#include <vector>

#include "../topics.h"
#include "cublas_support.h"

using Complex = std::complex<double>;
using Operation = cusparseOperation_t;
using List = std::vector<int>;
const Operation plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
const cusparseFormat_t CSR = CUSPARSE_FORMAT_CSR, CSC = CUSPARSE_FORMAT_CSC, COO = CUSPARSE_FORMAT_COO;
const cusparseSolvePolicy_t policy = CUSPARSE_SOLVE_POLICY_USE_LEVEL;

// The present variant.
cudaDataType type;
cusparseIndexBase_t base;
cusparseIndexType_t index_type;
bool on_device, is_empty;

cusparseHandle_t handle;
cudaStream_t stream;
cusparseMatDescr_t kind, other_kind;
// Each variant of a topic takes its arrays from here.
char *arena, *arena_end;

bool is_complex() { return type == CUDA_C_32F || type == CUDA_C_64F; }
bool is_double() { return type == CUDA_R_64F || type == CUDA_C_64F; }
int element_size() { return 4 << is_complex() << is_double(); }

void* allocate(size_t bytes) {
  char* start = arena_end;
  arena_end += bytes / 256 * 256 + 256;
  if (CHECK(arena_end - arena < 16 << 20)) exit(1);
  // This is NaN, or -1.
  return memset(start, 0xff, bytes);
}

void finish() { OK(cudaStreamSynchronize(stream)); }

// Calls the member of a family that has the present type.
template <class... Arguments>
cusparseStatus_t call_typed(std::initializer_list<void*> family, Arguments... arguments) {
  return ((cusparseStatus_t (*)(cusparseHandle_t, Arguments...))family.begin()[2 * is_complex() + is_double()])(handle, arguments...);
}
#define TYPED(name, ...) \
  call_typed({(void*)cusparseS##name, (void*)cusparseD##name, (void*)cusparseC##name, (void*)cusparseZ##name}, __VA_ARGS__)

Complex random_value() { return {(rand() % 2 ? 1 : -1) * (1.0 + rand() % 3), is_complex() ? rand() % 3 - 1.0 : 0}; }

bool is_near(Complex found, Complex wanted) { return abs(found - wanted) <= (is_double() ? 1e-10 : 2e-4) * (1 + abs(wanted)); }

struct Numbers {
  explicit Numbers(size_t count) : data(allocate(count * element_size())) {}
  explicit Numbers(const std::vector<Complex>& values) : Numbers(values.size()) {
    for (size_t i = 0; i < values.size(); ++i) set(i, values[i]);
  }
  void set(int i, Complex value) const {
    for (int part = 0; part <= is_complex(); ++part) {
      const double number = part ? value.imag() : value.real();
      is_double() ? ((double*)data)[(i << is_complex()) + part] = number : ((float*)data)[(i << is_complex()) + part] = number;
    }
  }
  Complex operator[](int i) const {
    const auto part = [&](int at) { return is_double() ? ((double*)data)[at] : ((float*)data)[at]; };
    return is_complex() ? Complex(part(2 * i), part(2 * i + 1)) : part(i);
  }
  bool holds(const std::vector<Complex>& values) const {
    finish();
    for (size_t i = 0; i < values.size(); ++i) {
      if (!is_near((*this)[i], values[i])) return printf("  element %zu is %g, not %g\n", i, (*this)[i].real(), values[i].real()), false;
    }
    return true;
  }
  // The numbers are NaN until the stream comes this far.
  void* late(size_t count) const {
    const size_t bytes = count * element_size();
    void* kept = memcpy(allocate(bytes), data, bytes);
    memset(data, 0xff, bytes);
    OK(cudaLaunchHostFunc(stream, [](void*) { usleep(300); }, nullptr));
    OK(cudaMemcpyAsync(data, kept, bytes, cudaMemcpyDefault, stream));
    return data;
  }

  void* data;
};

// A factor on the host lies on the stack, and is spoilt as soon as the call has returned.
struct Scalar {
  explicit Scalar(Complex value) : numbers(std::vector{value}) { memcpy(local, numbers.data, element_size()); }
  ~Scalar() { std::fill_n((volatile double*)local, 2, NAN); }
  void* operator*() { return on_device ? numbers.data : local; }

  Numbers numbers;
  alignas(16) double local[2];
};

struct Indices {
  explicit Indices(size_t count) : data((int*)allocate(8 * count)) {}
  explicit Indices(const List& values, int first = base) : Indices(values.size()) {
    for (size_t i = 0; i < values.size(); ++i) {
      index_type == CUSPARSE_INDEX_64I ? ((int64_t*)data)[i] = values[i] + first : data[i] = values[i] + first;
    }
  }
  bool holds(const List& values, int first = base) const {
    finish();
    for (size_t i = 0; i < values.size(); ++i) {
      const long found = index_type == CUSPARSE_INDEX_64I ? ((int64_t*)data)[i] : data[i];
      if (found != values[i] + first) return printf("  index %zu is %ld, not %d\n", i, found, values[i] + first), false;
    }
    return true;
  }

  int* data;
};

// A count that a routine returns by the pointer mode.
struct Total {
  int* operator*() { return on_device ? device : &local; }
  int get() { return on_device ? (finish(), *device) : local; }
  int local = -7, *device = (int*)allocate(4);
};

// A dense matrix that also knows which of its elements a sparse one stores.
struct Matrix {
  Matrix(int height, int width) : height(height), width(width), values(height * width), present(height * width) {}
  Complex& operator()(int row, int column) { return values[row * width + column]; }
  Complex operator()(int row, int column) const { return values[row * width + column]; }
  bool has(int row, int column) const { return present[row * width + column]; }
  void put(int row, int column, Complex value) { (*this)(row, column) = value, present[row * width + column] = true; }

  int height, width;
  std::vector<Complex> values;
  List present;
};

#define EACH(matrix) for (int row = 0; row < (matrix).height; ++row) for (int column = 0; column < (matrix).width; ++column)

Matrix full(int height, int width) {
  Matrix result(height, width);
  EACH(result) result.put(row, column, random_value());
  return result;
}

// Its third row and second column are empty.
Matrix sparse(int height, int width) {
  Matrix result(height, width);
  EACH(result) if (!is_empty && row != 2 && column != 1 && rand() % 2) result.put(row, column, random_value());
  return result;
}

// Hermitian, and positive definite.
Matrix dominant(int size) {
  Matrix result = sparse(size, size);
  EACH(result) {
    if (row == column) result.put(row, row, 32);
    if (row < column && result.has(row, column)) result.put(column, row, conj(result(row, column)));
    if (row > column && result.has(row, column)) result.put(column, row, conj(result(row, column)));
  }
  return result;
}

Matrix operate(Operation operation, const Matrix& a) {
  if (operation == plain) return a;
  Matrix result(a.width, a.height);
  EACH(a) if (a.has(row, column)) result.put(column, row, operation == CUSPARSE_OPERATION_TRANSPOSE ? a(row, column) : conj(a(row, column)));
  return result;
}

Matrix product(Complex alpha, const Matrix& a, const Matrix& b) {
  Matrix result(a.height, b.width);
  EACH(result) for (int k = 0; k < a.width; ++k) {
    if (a.has(row, k) && b.has(k, column)) result.put(row, column, result(row, column) + alpha * a(row, k) * b(k, column));
  }
  return result;
}

// The arrays of CSR, COO or CSC, on the host.
struct Lists {
  explicit Lists(const Matrix& given, cusparseFormat_t format = CSR, bool is_shuffled = false) {
    const Matrix a = operate(Operation(format == CSC), given);
    for (int row = 0; row < a.height; ++row) {
      for (int i = 0; i < a.width; ++i) {
        const int column = is_shuffled ? (a.width - 1 - i + row) % a.width : i;
        if (a.has(row, column)) rows.push_back(row), columns.push_back(column), values.push_back(a(row, column));
      }
      offsets.push_back(count = values.size());
    }
    outer = format == COO ? rows : offsets;
  }

  int count = 0;
  List offsets{0}, rows, outer, columns;
  std::vector<Complex> values;
};

cusparseSpMatDescr_t describe(cusparseFormat_t format, int height, int width, int count, void* outer, void* inner, void* values) {
  cusparseSpMatDescr_t descriptor = nullptr;
  OK(format == COO ? cusparseCreateCoo(&descriptor, height, width, count, outer, inner, values, index_type, base, type)
                   : (format == CSC ? cusparseCreateCsc : cusparseCreateCsr)(&descriptor, height, width, count, outer, inner, values, index_type, index_type, base, type));
  return descriptor;
}

struct Stored {
  explicit Stored(const Matrix& a, cusparseFormat_t format = CSR, bool is_shuffled = false)
      : lists(a, format, is_shuffled), count(lists.count), outer(lists.outer), inner(lists.columns), values(lists.values),
        descriptor(describe(format, a.height, a.width, count, outer.data, inner.data, values.late(count))) {}
  ~Stored() { OK(cusparseDestroySpMat(descriptor)); }

  Lists lists;
  int count;
  Indices outer, inner;
  Numbers values;
  cusparseSpMatDescr_t descriptor;
};

// Room for a result.
struct Output {
  explicit Output(const Lists& wanted) : wanted(wanted), outer(wanted.outer.size()), inner(wanted.count), values(wanted.count) {}
  bool is_right() const { return outer.holds(wanted.outer) && inner.holds(wanted.columns) && values.holds(wanted.values); }

  Lists wanted;
  Indices outer, inner;
  Numbers values;
};

// The padding holds 9, which must stay.
struct Dense {
  static std::vector<Complex> laid_out(const Matrix& a, bool has_rows, int padding) {
    const int pitch = (has_rows ? a.width : a.height) + padding;
    std::vector<Complex> values(pitch * (has_rows ? a.height : a.width), 9);
    EACH(a) values[has_rows ? row * pitch + column : column * pitch + row] = a(row, column);
    return values;
  }
  Dense(const Matrix& a, bool has_rows, int padding = 2) : has_rows(has_rows), padding(padding), values(laid_out(a, has_rows, padding)) {
    const int pitch = (has_rows ? a.width : a.height) + padding;
    OK(cusparseCreateDnMat(&matrix, a.height, a.width, pitch, values.late(pitch * (has_rows ? a.height : a.width)), type,
                           has_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
    OK(cusparseCreateDnVec(&vector, a.height, values.data, type));
  }
  ~Dense() { OK(cusparseDestroyDnMat(matrix) || cusparseDestroyDnVec(vector)); }
  bool holds(const Matrix& a) const { return values.holds(laid_out(a, has_rows, padding)); }

  bool has_rows;
  int padding;
  Numbers values;
  cusparseDnMatDescr_t matrix;
  cusparseDnVecDescr_t vector;
};

void sparse_vectors() {
  const List places = is_empty ? List{} : List{7, 0, 3, 8};
  const int count = places.size();
  Matrix x = full(count, 1), y = full(9, 1);
  const Numbers values(x.values);
  const Dense dense(y, false);
  cusparseSpVecDescr_t vector;
  OK(cusparseCreateSpVec(&vector, 9, count, Indices(places).data, values.late(count), index_type, base, type));

  for (Operation operation : {plain, is_complex() ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : plain}) {
    Complex wanted = 0;
    for (int i = 0; i < count; ++i) wanted += (operation == plain ? x(i, 0) : conj(x(i, 0))) * y(places[i], 0);
    Scalar result(5);
    size_t size = 0;
    OK(cusparseSpVV_bufferSize(handle, operation, vector, dense.vector, *result, type, &size));
    OK(cusparseSpVV(handle, operation, vector, dense.vector, *result, type, allocate(size)));
    if (!on_device) memcpy(result.numbers.data, result.local, element_size());
    CHECK(result.numbers.holds({wanted}));
  }
  const Complex alpha = random_value(), beta = random_value();
  OK(cusparseAxpby(handle, *Scalar(alpha), vector, *Scalar(beta), dense.vector));
  for (Complex& value : y.values) value *= beta;
  for (int i = 0; i < count; ++i) y(places[i], 0) += alpha * x(i, 0);
  CHECK(dense.holds(y));
  OK(cusparseRot(handle, *Scalar(alpha), *Scalar(beta), vector, dense.vector));
  for (int i = 0; i < count; ++i) {
    const Complex first = x(i, 0), second = y(places[i], 0);
    x(i, 0) = alpha * first + beta * second, y(places[i], 0) = alpha * second - beta * first;
  }
  CHECK(dense.holds(y) && values.holds(x.values));
  Matrix z = full(9, 1);
  const Dense other(z, false);
  OK(cusparseScatter(handle, vector, other.vector) || cusparseGather(handle, dense.vector, vector));
  for (int i = 0; i < count; ++i) z(places[i], 0) = x(i, 0), x(i, 0) = y(places[i], 0);
  CHECK(other.holds(z) && values.holds(x.values));
  OK(cusparseDestroySpVec(vector));
}

void dense_conversions() {
  for (int i = 0; i < 6; ++i) {
    const cusparseFormat_t format = cusparseFormat_t(1 + i % 3);
    const Matrix a = sparse(6, 5);
    const Dense source(a, i < 3), target(full(6, 5), i < 3);
    const Output out{Lists(a, format)};
    const cusparseSpMatDescr_t made = describe(format, 6, 5, 0, format == COO ? nullptr : out.outer.data, nullptr, nullptr);
    size_t size = 0;
    OK(cusparseDenseToSparse_bufferSize(handle, source.matrix, made, {}, &size));
    void* buffer = allocate(size);
    OK(cusparseDenseToSparse_analysis(handle, source.matrix, made, {}, buffer));
    int64_t height, width, count;
    OK(cusparseSpMatGetSize(made, &height, &width, &count));
    if (CHECK(height == 6 && width == 5 && count == out.wanted.count)) continue;
    CHECK(format == COO || out.outer.holds(out.wanted.outer));
    OK((format == CSR ? cusparseCsrSetPointers : format == CSC ? cusparseCscSetPointers : cusparseCooSetPointers)(made, out.outer.data, out.inner.data, out.values.data));
    OK(cusparseDenseToSparse_convert(handle, source.matrix, made, {}, buffer) || cusparseDestroySpMat(made));
    CHECK(out.is_right());

    const Stored stored(a, format, format != COO);
    OK(cusparseSparseToDense_bufferSize(handle, stored.descriptor, target.matrix, {}, &size));
    OK(cusparseSparseToDense(handle, stored.descriptor, target.matrix, {}, allocate(size)));
    CHECK(target.holds(a));
  }
}

void conversions() {
  const Matrix a = sparse(7, 5);
  const Stored csr(a);
  const Indices offsets(8), rows(csr.count);
  OK(cusparseXcoo2csr(handle, Indices(csr.lists.rows).data, csr.count, 7, offsets.data, base));
  OK(cusparseXcsr2coo(handle, csr.outer.data, csr.count, 7, rows.data, base));
  CHECK(offsets.holds(csr.lists.offsets) && rows.holds(csr.lists.rows));

  const Stored shuffled(a, CSR, true);
  const Output csc{Lists(a, CSC)};
  const auto transpose = [&](auto function, auto last) {
    OK(function(handle, 7, 5, csr.count, shuffled.values.data, shuffled.outer.data, shuffled.inner.data, csc.values.data, csc.outer.data,
                csc.inner.data, type, CUSPARSE_ACTION_NUMERIC, base, CUSPARSE_CSR2CSC_ALG1, last));
  };
  size_t size = 0;
  transpose(cusparseCsr2cscEx2_bufferSize, &size);
  transpose(cusparseCsr2cscEx2, allocate(size));
  CHECK(csc.is_right());

  for (const cusparseDirection_t direction : {CUSPARSE_DIRECTION_ROW, CUSPARSE_DIRECTION_COLUMN}) {
    List wanted(direction ? 5 : 7);
    EACH(a) wanted[direction ? column : row] += a.has(row, column);
    const Indices counts(7);
    Total total;
    OK(TYPED(nnz, direction, 7, 5, kind, Dense(a, false).values.data, 9, counts.data, *total));
    CHECK(total.get() == csr.count && counts.holds(wanted, 0));
  }
}

void blocks() {
  for (int i = 0; i < 4 && !is_empty; ++i) {
    const cusparseDirection_t direction = cusparseDirection_t(i % 2);
    const bool is_square = i < 2;
    const int height = 2, width = is_square ? 2 : 3, bands = 4, stacks = is_square ? 3 : 2;
    Matrix a = sparse(7, 5), pattern(bands, stacks), padded(bands * height, stacks * width);
    EACH(a) if (row / 2 == 1 && column < 3) a.present[row * 5 + column] = false, a(row, column) = 0;
    EACH(a) if (a.has(row, column)) pattern.put(row / height, column / width, 1);
    EACH(padded) if (pattern.has(row / height, column / width)) padded.put(row, column, row < 7 && column < 5 ? a(row, column) : 0);
    const Lists lists(pattern);
    std::vector<Complex> wanted;
    for (int block = 0; block < lists.count; ++block) {
      for (int k = 0; k < height * width; ++k) {
        wanted.push_back(padded(lists.rows[block] * height + (direction ? k % height : k / width), lists.columns[block] * width + (direction ? k / height : k % width)));
      }
    }
    const Stored csr(a);
    const Indices offsets(bands + 1), columns(lists.count);
    const Numbers values(wanted.size());
    const Output back{Lists(padded)};
    Total total;
    if (is_square) {
      OK(cusparseXcsr2bsrNnz(handle, direction, 7, 5, kind, csr.outer.data, csr.inner.data, 2, other_kind, offsets.data, *total));
      OK(TYPED(csr2bsr, direction, 7, 5, kind, csr.values.data, csr.outer.data, csr.inner.data, 2, other_kind, values.data, offsets.data, columns.data));
      OK(TYPED(bsr2csr, direction, bands, stacks, other_kind, values.data, offsets.data, columns.data, 2, kind, back.values.data, back.outer.data, back.inner.data));
    } else {
      int size[2] = {0, 77};
      OK(TYPED(csr2gebsr_bufferSize, direction, 7, 5, kind, csr.values.data, csr.outer.data, csr.inner.data, height, width, +size));
      CHECK(size[1] == 77);
      void* buffer = allocate(size[0]);
      OK(cusparseXcsr2gebsrNnz(handle, direction, 7, 5, kind, csr.outer.data, csr.inner.data, other_kind, offsets.data, height, width, *total, buffer));
      OK(TYPED(csr2gebsr, direction, 7, 5, kind, csr.values.data, csr.outer.data, csr.inner.data, other_kind, values.data, offsets.data, columns.data, height, width, buffer));
      OK(TYPED(gebsr2csr, direction, bands, stacks, other_kind, values.data, offsets.data, columns.data, height, width, kind, back.values.data, back.outer.data, back.inner.data));
    }
    CHECK(total.get() == lists.count && offsets.holds(lists.offsets, !base) && columns.holds(lists.columns, !base));
    CHECK(values.holds(wanted) && back.is_right());
  }
}

void sorting() {
  const Matrix a = sparse(7, 5);
  size_t size = 0;
  for (const cusparseFormat_t format : {CSR, CSC}) {
    const Lists sorted(a, format), shuffled(a, format, true);
    const int count = sorted.count;
    // The permutation starts reversed, as it must be carried along.
    List start(count), wanted(count);
    for (int i = 0; i < count; ++i) {
      start[i] = count - 1 - i;
      for (int j = 0; j < count; ++j) {
        if (shuffled.rows[j] == sorted.rows[i] && shuffled.columns[j] == sorted.columns[i]) wanted[i] = count - 1 - j;
      }
    }
    const Indices offsets(shuffled.offsets), inner(shuffled.columns), permutation(start, 0);
    OK((format == CSR ? cusparseXcsrsort_bufferSizeExt : cusparseXcscsort_bufferSizeExt)(handle, 7, 5, count, offsets.data, inner.data, &size));
    OK((format == CSR ? cusparseXcsrsort : cusparseXcscsort)(handle, 7, 5, count, kind, offsets.data, inner.data, permutation.data, allocate(size)));
    CHECK(inner.holds(sorted.columns) && permutation.holds(wanted, 0));

    const Indices major({shuffled.rows.rbegin(), shuffled.rows.rend()}, 0), minor({shuffled.columns.rbegin(), shuffled.columns.rend()}, 0);
    int *rows = (format == CSR ? major : minor).data, *columns = (format == CSR ? minor : major).data;
    OK(cusparseXcoosort_bufferSizeExt(handle, 7, 5, count, rows, columns, &size));
    OK(cusparseCreateIdentityPermutation(handle, count, permutation.data));
    OK((format == CSR ? cusparseXcoosortByRow : cusparseXcoosortByColumn)(handle, 7, 5, count, rows, columns, permutation.data, allocate(size)));
    CHECK(major.holds(sorted.rows, 0) && minor.holds(sorted.columns, 0) && permutation.holds(wanted, 0));
  }
  // NVIDIA's cannot undo the sorting of nothing.
  if (is_empty) return;
  const Stored csr(a, CSR, true);
  csru2csrInfo_t info;
  OK(cusparseCreateCsru2csrInfo(&info));
  OK(TYPED(csru2csr_bufferSizeExt, 7, 5, csr.count, csr.values.data, csr.outer.data, csr.inner.data, info, &size));
  void* buffer = allocate(size);
  OK(TYPED(csru2csr, 7, 5, csr.count, kind, csr.values.data, csr.outer.data, csr.inner.data, info, buffer));
  CHECK(csr.inner.holds(Lists(a).columns) && csr.values.holds(Lists(a).values));
  OK(TYPED(csr2csru, 7, 5, csr.count, kind, csr.values.data, csr.outer.data, csr.inner.data, info, buffer));
  CHECK(csr.inner.holds(csr.lists.columns) && csr.values.holds(csr.lists.values));
  OK(cusparseDestroyCsru2csrInfo(info));
}

void sums() {
  Matrix a = sparse(7, 5), b = sparse(7, 5), c(7, 5);
  const Complex alpha = random_value(), beta = random_value();
  // An element that cancels is kept.
  if (!is_empty) a.put(0, 0, beta), b.put(0, 0, -alpha);
  EACH(c) if (a.has(row, column) || b.has(row, column)) c.put(row, column, alpha * a(row, column) + beta * b(row, column));
  const Stored left(a), right(b);
  const Output out{Lists(c)};
#define SUM(name, last) \
  OK(TYPED(name, 7, 5, *Scalar(alpha), kind, left.count, left.values.data, left.outer.data, left.inner.data, *Scalar(beta), kind, right.count, \
           right.values.data, right.outer.data, right.inner.data, kind, out.values.data, out.outer.data, out.inner.data, last))
  size_t size = 0;
  SUM(csrgeam2_bufferSizeExt, &size);
  void* buffer = allocate(size);
  Total total;
  OK(cusparseXcsrgeam2Nnz(handle, 7, 5, kind, left.count, left.outer.data, left.inner.data, kind, right.count, right.outer.data, right.inner.data, kind, out.outer.data, *total, buffer));
  CHECK(total.get() == out.wanted.count);
  SUM(csrgeam2, buffer);
  CHECK(out.is_right());
}

int64_t count_of(cusparseSpMatDescr_t matrix) {
  int64_t height, width, count = -1;
  OK(cusparseSpMatGetSize(matrix, &height, &width, &count));
  return count;
}

void sparse_products() {
  for (const cusparseSpGEMMAlg_t algorithm : {CUSPARSE_SPGEMM_DEFAULT, CUSPARSE_SPGEMM_ALG3}) {
    const Matrix a = sparse(7, 5), b = sparse(5, 6);
    const Complex alpha = random_value();
    const Stored left(a, CSR, true), right(b);
    const Output out{Lists(product(alpha, a, b))};
    const cusparseSpMatDescr_t c = describe(CSR, 7, 6, 0, out.outer.data, nullptr, nullptr);
    cusparseSpGEMMDescr_t work;
    OK(cusparseSpGEMM_createDescr(&work));
    const auto stage = [&](auto function, auto... last) {
      return function(handle, plain, plain, *Scalar(alpha), left.descriptor, right.descriptor, *Scalar(0), c, type, algorithm, work, last...);
    };
    size_t size = 0, other_size = 0;
    OK(stage(cusparseSpGEMM_workEstimation, &size, nullptr));
    OK(stage(cusparseSpGEMM_workEstimation, &size, allocate(size)));
    if (algorithm == CUSPARSE_SPGEMM_ALG3) {
      int64_t products = -1, wanted = 0;
      EACH(a) for (int k = 0; k < 6; ++k) wanted += a.has(row, column) && b.has(column, k);
      OK(cusparseSpGEMM_getNumProducts(work, &products));
      CHECK(products == wanted);
      OK(stage(cusparseSpGEMM_estimateMemory, 0.5f, &other_size, nullptr, nullptr));
      OK(stage(cusparseSpGEMM_estimateMemory, 0.5f, &other_size, allocate(other_size), &size));
    } else {
      OK(stage(cusparseSpGEMM_compute, &size, nullptr));
    }
    OK(stage(cusparseSpGEMM_compute, &size, allocate(size)));
    if (CHECK(count_of(c) == out.wanted.count)) continue;
    OK(cusparseCsrSetPointers(c, out.outer.data, out.inner.data, out.values.data) || stage(cusparseSpGEMM_copy));
    CHECK(out.is_right());
    OK(cusparseSpGEMM_destroyDescr(work) || cusparseDestroySpMat(c));
  }
}

void reused_products() {
  const Matrix a = sparse(7, 5), b = sparse(5, 6);
  const Stored left(a), right(b);
  Output out{Lists(product(1, a, b))};
  const cusparseSpMatDescr_t c = describe(CSR, 7, 6, 0, out.outer.data, nullptr, nullptr);
  cusparseSpGEMMDescr_t work;
  OK(cusparseSpGEMM_createDescr(&work));
  const auto stage = [&](auto function, auto... last) {
    return function(handle, plain, plain, left.descriptor, right.descriptor, c, CUSPARSE_SPGEMM_DEFAULT, work, last...);
  };
  size_t sizes[5] = {};
  void* buffers[5];
  OK(stage(cusparseSpGEMMreuse_workEstimation, sizes, nullptr));
  OK(stage(cusparseSpGEMMreuse_workEstimation, sizes, buffers[0] = allocate(sizes[0])));
  OK(stage(cusparseSpGEMMreuse_nnz, sizes + 1, nullptr, sizes + 2, nullptr, sizes + 3, nullptr));
  for (int i = 1; i < 4; ++i) buffers[i] = allocate(sizes[i]);
  OK(stage(cusparseSpGEMMreuse_nnz, sizes + 1, buffers[1], sizes + 2, buffers[2], sizes + 3, buffers[3]));
  if (CHECK(count_of(c) == out.wanted.count)) return;
  // A program may free these here, and the third after the next stage.
  for (int i : {0, 1}) OK(cudaMemsetAsync(buffers[i], 0xff, sizes[i], stream));
  OK(cusparseCsrSetPointers(c, out.outer.data, out.inner.data, out.values.data));
  OK(stage(cusparseSpGEMMreuse_copy, sizes + 4, nullptr));
  OK(stage(cusparseSpGEMMreuse_copy, sizes + 4, allocate(sizes[4])));
  OK(cudaMemsetAsync(buffers[2], 0xff, sizes[2], stream));
  OK(cudaMemsetAsync(out.values.data, 0, out.wanted.count * element_size(), stream));
  const auto compute = [&](Complex alpha, Complex beta) {
    OK(cusparseSpGEMMreuse_compute(handle, plain, plain, *Scalar(alpha), left.descriptor, right.descriptor, *Scalar(beta), c, type, CUSPARSE_SPGEMM_DEFAULT, work));
  };
  compute(1, 0);
  CHECK(out.is_right());
  for (int i = 0; i < left.count; ++i) left.values.set(i, 2.0 * left.values[i]);
  compute(3, -2);
  for (Complex& value : out.wanted.values) value *= 4;
  CHECK(out.is_right());
  OK(cusparseSpGEMM_destroyDescr(work) || cusparseDestroySpMat(c));
}

void sampled_products() {
  for (int i = 0; i < 8; ++i) {
    const Operation first = Operation(i % 2), second = Operation(i / 2 % 2);
    const Matrix a = full(7, 3), b = full(3, 5), pattern = sparse(7, 5);
    const Complex alpha = random_value(), beta = i < 4 ? random_value() : 0;
    const Matrix whole = product(alpha, a, b);
    Matrix wanted = pattern;
    EACH(wanted) wanted(row, column) = whole(row, column) + beta * pattern(row, column);
    const Dense left(operate(first, a), rand() % 2), right(operate(second, b), rand() % 2);
    const Stored c(pattern, CSR, true);
    if (beta == 0.0) OK(cudaMemsetAsync(c.values.data, 0xff, c.count * element_size(), stream));
    const auto stage = [&](auto function, auto last) {
      OK(function(handle, first, second, *Scalar(alpha), left.matrix, right.matrix, *Scalar(beta), c.descriptor, type, {}, last));
    };
    size_t size = 0;
    stage(cusparseSDDMM_bufferSize, &size);
    void* buffer = allocate(size);
    stage(cusparseSDDMM_preprocess, buffer);
    stage(cusparseSDDMM, buffer);
    CHECK(c.values.holds(Lists(wanted, CSR, true).values));
  }
}

void batched_samples() {
  const Matrix a = full(8, 3), b = full(3, 5), whole = product(1, a, b);
  Matrix twice(6, 5);
  EACH(twice) twice(row, column) = b(row % 3, column) * (row < 3 ? 1.0 : 2.0);
  // Two members of four rows, each with one element a row.
  const List columns{4, 0, 2, 2, 1, 3, 0, 4};
  std::vector<Complex> wanted;
  for (int row = 0; row < 8; ++row) wanted.push_back(whole(row, columns[row]) * (row < 4 ? 1.0 : 2.0));
  const Numbers values{std::vector<Complex>(8)};
  const cusparseSpMatDescr_t c = describe(CSR, 4, 5, 4, Indices(List{0, 1, 2, 3, 4, 0, 1, 2, 3, 4}).data, Indices(columns).data, values.data);
  const Dense left(a, true, 0), right(twice, true, 0);
  cusparseDnMatDescr_t halves, factors;
  OK(cusparseCreateDnMat(&factors, 3, 5, 5, right.values.data, type, CUSPARSE_ORDER_ROW));
  OK(cusparseCreateDnMat(&halves, 4, 3, 3, left.values.data, type, CUSPARSE_ORDER_ROW));
  OK(cusparseDnMatSetStridedBatch(halves, 2, 12) || cusparseDnMatSetStridedBatch(factors, 2, 15) || cusparseCsrSetStridedBatch(c, 2, 5, 4));
  size_t size = 0;
  OK(cusparseSDDMM_bufferSize(handle, plain, plain, *Scalar(1), halves, factors, *Scalar(0), c, type, {}, &size));
  OK(cusparseSDDMM(handle, plain, plain, *Scalar(1), halves, factors, *Scalar(0), c, type, {}, allocate(size)));
  CHECK(values.holds(wanted));
  OK(cusparseDestroyDnMat(halves) || cusparseDestroyDnMat(factors) || cusparseDestroySpMat(c));
}

void triangular_solves() {
  for (int i = 0; i < 12; ++i) {
    cusparseFillMode_t fill = cusparseFillMode_t(i % 2);
    cusparseDiagType_t diagonal = cusparseDiagType_t(is_empty || i / 2 % 2);
    const Operation operation = Operation(i / 4 % (is_complex() ? 3 : 2));
    const cusparseFormat_t format = rand() % 2 ? CSR : COO;
    // Both triangles are stored, and so is a diagonal that is to be ignored.
    Matrix a = sparse(7, 7);
    for (int row = 0; row < 7 && !is_empty; ++row) a.put(row, row, 8.0 + random_value());
    const auto right_side = [&](const Matrix& x) {
      Matrix triangle(7, 7);
      EACH(a) {
        if (row == column && diagonal) triangle.put(row, row, 1);
        else if (fill ? row <= column : row >= column) triangle.put(row, column, a(row, column));
      }
      return product(0.5, operate(operation, triangle), x);
    };
    const Stored stored(a, format, true);
    OK(cusparseSpMatSetAttribute(stored.descriptor, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
    OK(cusparseSpMatSetAttribute(stored.descriptor, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
    size_t size = 0;

    const Matrix x = full(7, 1);
    cusparseSpSVDescr_t solver;
    OK(cusparseSpSV_createDescr(&solver));
    const auto stage = [&](auto function, cusparseDnVecDescr_t b, cusparseDnVecDescr_t c, auto... last) {
      OK(function(handle, operation, *Scalar(2), stored.descriptor, b, c, type, {}, solver, last...));
    };
    const auto solves = [&](bool in_place) {
      const Dense b(right_side(x), false), c(full(7, 1), false);
      stage(cusparseSpSV_solve, b.vector, (in_place ? b : c).vector);
      return (in_place ? b : c).holds(x);
    };
    stage(cusparseSpSV_bufferSize, nullptr, nullptr, &size);
    stage(cusparseSpSV_analysis, nullptr, nullptr, allocate(size));
    CHECK(solves(false));
    // The analysis has copied the matrix.
    memset(stored.values.data, 0xff, stored.count * element_size());
    CHECK(solves(true));
    if (!is_empty) {
      for (Complex& value : a.values) value = -value;
      OK(cusparseSpSV_updateMatrix(handle, solver, Numbers(Lists(a, format, true).values).data, CUSPARSE_SPSV_UPDATE_GENERAL));
      CHECK(solves(false));
    }
    if (diagonal == CUSPARSE_DIAG_TYPE_NON_UNIT) {
      std::vector<Complex> changed;
      for (int row = 0; row < 7; ++row) changed.push_back(a(row, row) = 8.0 + random_value());
      OK(cusparseSpSV_updateMatrix(handle, solver, Numbers(changed).data, CUSPARSE_SPSV_UPDATE_DIAGONAL));
      CHECK(solves(false));
    }
    OK(cusparseSpMatSetValues(stored.descriptor, Numbers(Lists(a, format, true).values).data));
    OK(cusparseSpSV_destroyDescr(solver));

    const Matrix several = full(7, 3);
    const bool is_simple = i % 3 == 0;
    const Operation turn = Operation(!is_simple && rand() % 2);
    const Dense b(operate(turn, right_side(several)), !is_simple && rand() % 2, !is_simple), c(full(7, 3), !is_simple && rand() % 2, 2 * !is_simple);
    cusparseSpSMDescr_t matrix_solver;
    OK(cusparseSpSM_createDescr(&matrix_solver));
    const auto matrix_stage = [&](auto function, auto... last) {
      return function(handle, operation, turn, *Scalar(2), stored.descriptor, b.matrix, c.matrix, type, {}, matrix_solver, last...);
    };
    const cusparseStatus_t status = matrix_stage(cusparseSpSM_bufferSize, &size);
#ifdef OVER_HIP
    const bool is_refused = !is_simple && atoi(getenv("MOCK_HIPSPARSE_VERSION")) < 300101;
#else
    const bool is_refused = false;
#endif
    CHECK(status == (is_refused ? CUSPARSE_STATUS_NOT_SUPPORTED : 0));
    if (status == 0) {
      OK(matrix_stage(cusparseSpSM_analysis, allocate(size)) || matrix_stage(cusparseSpSM_solve));
      CHECK(c.holds(several));
    }
    OK(cusparseSpSM_destroyDescr(matrix_solver));
  }
}

// The values after an incomplete factorisation. `pivots` gets the first zero pivots after the analysis and at the end.
Matrix factorise(const Matrix& a, bool is_cholesky, List& pivots, double boost = 0) {
  const Stored csr(a);
  csrilu02Info_t lu;
  csric02Info_t cholesky;
  OK(cusparseCreateCsrilu02Info(&lu) || cusparseCreateCsric02Info(&cholesky));
#define FACTOR(suffix, ...) \
  OK(is_cholesky ? TYPED(csric02##suffix, a.height, csr.count, kind, csr.values.data, csr.outer.data, csr.inner.data, cholesky, __VA_ARGS__) \
                 : TYPED(csrilu02##suffix, a.height, csr.count, kind, csr.values.data, csr.outer.data, csr.inner.data, lu, __VA_ARGS__))
  pivots.clear();
  const auto note_pivot = [&] {
    Total position;
    const cusparseStatus_t status = is_cholesky ? cusparseXcsric02_zeroPivot(handle, cholesky, *position) : cusparseXcsrilu02_zeroPivot(handle, lu, *position);
    CHECK(status == (position.get() < 0 ? 0 : CUSPARSE_STATUS_ZERO_PIVOT));
    pivots.push_back(position.get() < 0 ? -1 : position.get() - base);
  };
  if (boost != 0) {
    double local = 1e-3, *tolerance = on_device ? (double*)memcpy(allocate(8), &local, 8) : &local;
    OK(TYPED(csrilu02_numericBoost, lu, 1, tolerance, *Scalar(boost)));
  }
  int size = 0;
  FACTOR(_bufferSize, &size);
  void* buffer = allocate(size);
  FACTOR(_analysis, policy, buffer);
  note_pivot();
  FACTOR(, policy, buffer);
  note_pivot();
  OK(cusparseDestroyCsrilu02Info(lu) || cusparseDestroyCsric02Info(cholesky));
  finish();
  Matrix result = a;
  for (int i = 0; i < csr.count; ++i) result(csr.lists.rows[i], csr.lists.columns[i]) = csr.values[i];
  return result;
}

void factorisations() {
  List pivots;
  for (const bool is_cholesky : {false, true}) {
    Matrix a = dominant(8), lower(8, 8), upper(8, 8);
    if (!is_cholesky) EACH(a) if (row < column) a(row, column) *= 2;
    const Matrix factors = factorise(a, is_cholesky, pivots);
    CHECK(pivots == List({-1, -1}));
    EACH(a) {
      if (row >= column) lower.put(row, column, row == column && !is_cholesky ? 1 : factors(row, column));
      if (row <= column) upper.put(row, column, is_cholesky ? conj(factors(column, row)) : factors(row, column));
    }
    // The factors' product equals the matrix wherever that has elements. Cholesky's leaves the upper triangle alone.
    const Matrix whole = product(1, lower, upper);
    int wrong = 0;
    EACH(a) wrong += (a.has(row, column) && !is_near(whole(row, column), a(row, column))) || (is_cholesky && row < column && factors(row, column) != a(row, column));
    CHECK(wrong == 0);

    a.present[5 * 8 + 5] = a.present[3 * 8 + 3] = false;
    factorise(a, is_cholesky, pivots);
    CHECK(pivots == List({3, 3}));
    Matrix singular(4, 4);
    EACH(singular) if (row == column || (row > 0 && column > 0)) singular.put(row, column, 4);
    singular(3, 3) = 9;
    factorise(singular, is_cholesky, pivots);
    CHECK(pivots == List({-1, 2}));
    if (!is_cholesky) CHECK(factorise(singular, false, pivots, 0.5)(2, 2) == 0.5 && pivots == List({-1, -1}));
  }
}

void banded_solves() {
  const int size = 9, batch = 3;
  enum { pivoting, plain_gtsv, strided, thomas, lu, qr, penta };
  for (int routine = pivoting; routine <= penta; ++routine) {
    const bool is_interleaved = routine >= thomas, shares_matrix = routine <= plain_gtsv;
    const int reach = routine == penta ? 2 : 1, pitch = size + 2;
    const auto place = [&](int member, int row) { return is_interleaved ? row * batch + member : member * pitch + row; };
    std::vector<Complex> bands[5], b(pitch * batch, 9), x = b;
    for (auto& band : bands) band.resize(b.size());
    Matrix a(size, size);
    for (int member = 0; member < batch; ++member) {
      if (member == 0 || !shares_matrix) {
        EACH(a) if (abs(row - column) <= reach) a.put(row, column, random_value() + (row == column ? 16.0 : 0.0));
        if (routine == pivoting || routine >= lu) a(0, 0) = 0;
      }
      const Matrix unknowns = full(size, 1), sums = product(1, a, unknowns);
      EACH(a) if (a.has(row, column)) bands[column - row + 2][place(member, row)] = a(row, column);
      for (int row = 0; row < size; ++row) x[place(member, row)] = unknowns(row, 0), b[place(member, row)] = sums(row, 0);
    }
    void* d[5];
    for (int i = 0; i < 5; ++i) d[i] = Numbers(bands[i]).data;
    const Numbers result(b);
    result.late(b.size());
    size_t bytes = 0;
#define SOLVE(name, ...) OK(TYPED(name##_bufferSizeExt, __VA_ARGS__, &bytes) || TYPED(name, __VA_ARGS__, allocate(bytes)))
    if (routine == pivoting) SOLVE(gtsv2, size, batch, d[1], d[2], d[3], result.data, pitch);
    if (routine == plain_gtsv) SOLVE(gtsv2_nopivot, size, batch, d[1], d[2], d[3], result.data, pitch);
    if (routine == strided) SOLVE(gtsv2StridedBatch, size, d[1], d[2], d[3], result.data, batch, pitch);
    if (is_interleaved && routine != penta) SOLVE(gtsvInterleavedBatch, routine - thomas, size, d[1], d[2], d[3], result.data, batch);
    if (routine == penta) SOLVE(gpsvInterleavedBatch, 0, size, d[0], d[1], d[2], d[3], d[4], result.data, batch);
    if (CHECK(result.holds(x))) printf("  routine %d\n", routine);
  }
}

// A descriptor's arrays may get another pattern, unless it has been preprocessed.
void repeated_products() {
  Matrix a(3, 3);
  a.put(0, 0, 1), a.put(0, 2, 2), a.put(2, 1, 3);
  const Matrix x = full(3, 1), turned = operate(CUSPARSE_OPERATION_TRANSPOSE, a);
  const Stored stored(a), next(turned);
  const Dense b(x, false), c(full(3, 1), false);
  const auto stage = [&](auto function, Operation operation, auto last) {
    OK(function(handle, operation, *Scalar(1), stored.descriptor, b.vector, *Scalar(0), c.vector, type, CUSPARSE_SPMV_ALG_DEFAULT, last));
  };
  size_t size = 0;
  stage(cusparseSpMV_bufferSize, plain, &size);
  void* buffer = allocate(size);
  stage(cusparseSpMV, plain, buffer);
  CHECK(c.holds(product(1, a, x)));
  memcpy(stored.outer.data, next.outer.data, 32), memcpy(stored.inner.data, next.inner.data, 24), memcpy(stored.values.data, next.values.data, 3 * element_size());
  stage(cusparseSpMV, plain, buffer);
  CHECK(c.holds(product(1, turned, x)));
  stage(cusparseSpMV_preprocess, plain, buffer);
  stage(cusparseSpMV_bufferSize, CUSPARSE_OPERATION_TRANSPOSE, &size);
  for (int i = 0; i < 4; ++i) {
    stage(cusparseSpMV, Operation(i % 2), i % 2 ? allocate(size) : buffer);
    CHECK(c.holds(product(1, i % 2 ? a : turned, x)));
  }
}

int main() {
  OK(cudaMallocManaged(&arena, 16 << 20));
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cusparseCreate(&handle) || cusparseSetStream(handle, stream) || cusparseCreateMatDescr(&kind) || cusparseCreateMatDescr(&other_kind));
#ifdef OVER_HIP
  const bool has_wide_products = false;
#else
  const bool has_wide_products = true;
#endif
#define TOPIC_ROW(name, takes_64_bits) {#name, name, takes_64_bits}
  const struct {
    const char* name;
    void (*run)();
    bool takes_64_bits;
  } topics[] = {TOPIC_ROW(sparse_vectors, true), TOPIC_ROW(dense_conversions, true), TOPIC_ROW(conversions, false), TOPIC_ROW(blocks, false),
                TOPIC_ROW(sorting, false), TOPIC_ROW(sums, false), TOPIC_ROW(sparse_products, has_wide_products), TOPIC_ROW(reused_products, false),
                TOPIC_ROW(sampled_products, true), TOPIC_ROW(batched_samples, true), TOPIC_ROW(triangular_solves, true),
                TOPIC_ROW(factorisations, false), TOPIC_ROW(banded_solves, false), TOPIC_ROW(repeated_products, true)};
  const cudaDataType types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
  for (const auto& topic : topics) {
    if (!begins_topic(topic.name)) continue;
    for (int variant = 0; variant < 18; ++variant) {
      type = types[variant % 4], base = cusparseIndexBase_t((variant + variant / 4) % 2), on_device = variant / 8 == 1 || variant == 17;
      index_type = topic.takes_64_bits && variant % 3 == 2 ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
      is_empty = variant >= 16;
      OK(cusparseSetMatIndexBase(kind, base) || cusparseSetMatIndexBase(other_kind, cusparseIndexBase_t(!base)));
      OK(cusparseSetPointerMode(handle, cusparsePointerMode_t(on_device)));
      arena_end = arena;
      srand(variant + 1);
      const int before = failures;
      topic.run();
      finish();
      if (failures != before) printf("%s FAILED: type %d, base %d, index type %d, pointer mode %d, empty %d\n", topic.name, type, base, index_type, on_device, is_empty);
    }
  }
  OK(cusparseDestroyMatDescr(kind) || cusparseDestroyMatDescr(other_kind) || cusparseDestroy(handle));
  return verdict();
}
