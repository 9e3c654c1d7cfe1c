// cuBLASLt: its descriptors, and the product that they describe. There is one algorithm, which needs no workspace.
#include <algorithm>
#include <atomic>
#include <climits>
#include <cstring>
#include <new>
#include <span>

#include "runtime/libraries/blas/backend.hpp"

using namespace cuferry::libraries;
using namespace cuferry::libraries::blas;

namespace {

using Bytes = std::span<std::byte>;

template <class Field>
Bytes bytes_of(Field& field) {
  return std::as_writable_bytes(std::span(&field, 1));
}

// The bytes of the field at this position. A null pointer holds the place of a number that no attribute has.
template <class... Fields>
Bytes nth(unsigned position, Fields&&... fields) {
  const Bytes all[] = {(std::is_lvalue_reference_v<Fields> ? bytes_of(fields) : Bytes())...};
  check(position < std::size(all) && !all[position].empty());
  return all[position];
}

struct Layout {
  Bytes attribute(unsigned which) { return nth(which, type, order, rows, columns, ld, count, stride); }

  cudaDataType type;
  std::uint64_t rows, columns;
  std::int64_t ld, stride = 0;
  cublasLtOrder_t order = CUBLASLT_ORDER_COL;
  int count = 1;
};

struct Matmul {
  Bytes attribute(unsigned which) {
    return nth(which, compute, scale_type, pointer_mode, transa, transb, transc, fill, epilogue, bias, nullptr,
               bias_stride, aux, aux_ld, aux_stride, alpha_stride, multiprocessors, nullptr, a_scale, b_scale, c_scale,
               d_scale, d_maximum, aux_type, nullptr, nullptr, accumulates_fast, bias_type);
  }

  cublasComputeType_t compute;
  cudaDataType scale_type;
  cublasLtPointerMode_t pointer_mode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t transa = CUBLAS_OP_N, transb = CUBLAS_OP_N, transc = CUBLAS_OP_N;
  cublasFillMode_t fill = CUBLAS_FILL_MODE_FULL;
  cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  void *bias = nullptr, *aux = nullptr;
  std::int64_t bias_stride = 0, aux_ld = 0, aux_stride = 0, alpha_stride = 0;
  float *a_scale = nullptr, *b_scale = nullptr, *c_scale = nullptr, *d_scale = nullptr, *d_maximum = nullptr;
  int multiprocessors = 0, aux_type = -1, bias_type = -1;
  std::int8_t accumulates_fast = 0;
};

struct Preference {
  Bytes attribute(unsigned which) {
    return nth(which, search_mode, workspace, nullptr, reductions, nullptr, alignment[0], alignment[1], alignment[2],
               alignment[3], waves, nullptr, nullptr, implementations);
  }

  std::uint64_t workspace = 0, implementations = ~0ULL;
  unsigned search_mode = 0, reductions = 7, alignment[4] = {256, 256, 256, 256};
  float waves = 0;
};

template <class Descriptor, class Opaque>
Descriptor& inside(Opaque* opaque) {
  check(opaque != nullptr);
  return *std::launder(reinterpret_cast<Descriptor*>(opaque));
}

template <class Descriptor, class Opaque>
cublasStatus_t initialize(Opaque* opaque, const Descriptor& descriptor) {
  static_assert(sizeof(Descriptor) <= sizeof(Opaque));
  if (!opaque) return CUBLAS_STATUS_INVALID_VALUE;
  new (opaque) Descriptor(descriptor);
  return CUBLAS_STATUS_SUCCESS;
}

template <class Descriptor, class Opaque>
cublasStatus_t create(Opaque** opaque, const Descriptor& descriptor) {
  return entry([&] {
    check(opaque != nullptr);
    initialize(*opaque = new Opaque, descriptor);
  });
}

template <class Opaque>
cublasStatus_t destroy(Opaque* opaque) {
  delete opaque;
  return CUBLAS_STATUS_SUCCESS;
}

template <class Descriptor, class Opaque>
cublasStatus_t set(Opaque* opaque, unsigned which, const void* value, std::size_t size) {
  return entry([&] {
    const Bytes field = inside<Descriptor>(opaque).attribute(which);
    check(value && size == field.size());
    std::memcpy(field.data(), value, size);
  });
}

// A size of 0 asks for the size.
template <class Descriptor, class Opaque>
cublasStatus_t get(Opaque* opaque, unsigned which, void* value, std::size_t size, std::size_t* written) {
  return entry([&] {
    const Bytes field = inside<Descriptor>(opaque).attribute(which);
    check(size == 0 ? written != nullptr : value && size == field.size());
    if (size != 0) std::memcpy(value, field.data(), size);
    if (written) *written = field.size();
  });
}

Matrix matrix_of(const Layout& layout) {
  support(layout.order == CUBLASLT_ORDER_COL || layout.order == CUBLASLT_ORDER_ROW);
  support(layout.rows <= INT_MAX && layout.columns <= INT_MAX && layout.ld <= INT_MAX);
  check(layout.ld >= static_cast<int>(layout.order == CUBLASLT_ORDER_COL ? layout.rows : layout.columns));
  return {nullptr, layout.type, std::max(static_cast<int>(layout.ld), 1), layout.stride};
}

std::pair<std::uint64_t, std::uint64_t> shape_of(const Layout& layout, cublasOperation_t operation = CUBLAS_OP_N) {
  return operation == CUBLAS_OP_N ? std::pair(layout.rows, layout.columns) : std::pair(layout.columns, layout.rows);
}

// A matrix stored by rows is its transpose stored by columns.
cublasOperation_t by_columns(cublasOperation_t operation, const Layout& operand, const Layout& result) {
  check(static_cast<unsigned>(operation) <= CUBLAS_OP_C);
  if (operand.order == result.order) return operation;
  support(operation != CUBLAS_OP_C || !is_complex(operand.type));
  return operation == CUBLAS_OP_N ? CUBLAS_OP_T : CUBLAS_OP_N;
}

void check_types(const Product& product, cublasComputeType_t compute) {
  const cudaDataType a = product.a.type, b = product.b.type, c = product.c.type, d = product.d.type;
  if (is_fp8(a)) {
    support(is_fp8(b) && product.precision == CUDA_R_32F && product.scale_type == CUDA_R_32F);
    support(is_16_bit(c) ? d == c || is_fp8(d) : c == CUDA_R_32F && d == c);
  } else if (c == CUDA_R_8I) {
    support(a == c && b == c && d == c && product.precision == CUDA_R_32I && product.scale_type == CUDA_R_32F);
  } else {
    check(d == c && product.scale_type == scale_type_of(compute, a, b, c));
  }
}

void add_epilogue(Product& product, const Matmul& matmul) {
  constexpr int epilogues[] = {CUBLASLT_EPILOGUE_DEFAULT, relu, gelu, relu | auxiliary, gelu | auxiliary};
  const int without_bias = matmul.epilogue & ~adds_bias, without_sum = matmul.epilogue & ~bias_gradient;
  check(matmul.epilogue == CUBLASLT_EPILOGUE_BIAS || std::ranges::count(epilogues, without_bias) ||
        without_sum == CUBLASLT_EPILOGUE_DRELU || without_sum == CUBLASLT_EPILOGUE_DGELU ||
        matmul.epilogue == CUBLASLT_EPILOGUE_BGRADA || matmul.epilogue == CUBLASLT_EPILOGUE_BGRADB);
  product.epilogue = matmul.epilogue;
  const cudaDataType d = product.d.type;
  cudaDataType usual = d == CUDA_R_8I ? CUDA_R_32F : d;
  if (is_fp8(product.a.type)) usual = product.c.type == CUDA_R_16F ? CUDA_R_16F : CUDA_R_16BF;
  product.bias = {matmul.bias, matmul.bias_type < 0 ? usual : cudaDataType(matmul.bias_type), 0, matmul.bias_stride};
  const auto is_real = [](cudaDataType type) { return is_16_bit(type) || type == CUDA_R_32F || type == CUDA_R_64F; };
  if (product.has(adds_bias | bias_gradient | sums_a | sums_b)) support(is_real(product.bias.type));
  if (!product.has(auxiliary)) return;
  check(matmul.aux_ld >= product.m && matmul.aux_ld <= INT_MAX);
  product.aux = {matmul.aux, matmul.aux_type < 0 ? d : cudaDataType(matmul.aux_type), static_cast<int>(matmul.aux_ld),
                 matmul.aux_stride};
  if (product.has(gelu | gelu_gradient)) support(is_real(product.aux.type));
}

void add_scales(Product& product, const Matmul& matmul) {
  check(static_cast<unsigned>(matmul.pointer_mode) <= CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST);
  product.alpha_by_row = matmul.pointer_mode >= CUBLASLT_POINTER_MODE_DEVICE_VECTOR;
  product.beta_by_row = matmul.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR;
  product.alpha_stride = product.alpha_by_row ? matmul.alpha_stride : 0;
  check(is_fp8(product.a.type) || !(matmul.a_scale || matmul.b_scale || matmul.c_scale || matmul.d_maximum));
  check(is_fp8(product.d.type) || !matmul.d_scale);
  product.a_scale = matmul.a_scale;
  product.b_scale = matmul.b_scale;
  product.c_scale = matmul.c_scale;
  product.d_scale = matmul.d_scale;
  product.d_maximum = matmul.d_maximum;
}

// All but the operands' addresses. If D is stored by rows, this is the transposed product, with B before A.
Product describe(const Matmul& matmul, const Layout& a, const Layout& b, const Layout& c, const Layout& d) {
  Product product{by_columns(matmul.transa, a, d), by_columns(matmul.transb, b, d)};
  const auto [m, k] = shape_of(a, matmul.transa);
  const auto [rows_of_b, n] = shape_of(b, matmul.transb);
  check(k == rows_of_b && shape_of(c) == std::pair(m, n) && shape_of(d) == shape_of(c));
  check(d.count >= 0 && a.count == d.count && b.count == d.count && c.count == d.count);
  support(matmul.transc == CUBLAS_OP_N && matmul.fill == CUBLAS_FILL_MODE_FULL && c.order == d.order);
  product.a = matrix_of(a);
  product.b = matrix_of(b);
  product.c = matrix_of(c);
  product.d = matrix_of(d);
  product.m = static_cast<int>(m);
  product.n = static_cast<int>(n);
  product.k = static_cast<int>(k);
  product.count = d.count;
  product.precision = precision_of(matmul.compute);
  product.scale_type = matmul.scale_type;
  check_types(product, matmul.compute);
  add_epilogue(product, matmul);
  add_scales(product, matmul);
  const bool treats_rows_alike = product.epilogue == CUBLASLT_EPILOGUE_DEFAULT && !product.alpha_by_row;
  support(treats_rows_alike || (d.order == CUBLASLT_ORDER_COL && !is_complex(d.type)));
  if (d.order == CUBLASLT_ORDER_ROW) {
    std::swap(product.a, product.b);
    std::swap(product.transa, product.transb);
    std::swap(product.m, product.n);
  }
  support(backend::can_multiply(product));
  return product;
}

// A handle of cuBLAS's may be given as well.
Product describe(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul, cublasLtMatrixLayout_t a,
                 cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d) {
  context_of(reinterpret_cast<cublasHandle_t>(handle));
  return describe(inside<Matmul>(matmul), inside<Layout>(a), inside<Layout>(b), inside<Layout>(c), inside<Layout>(d));
}

void add_factors(Product& product, cublasLtPointerMode_t mode, const void* alpha, const void* beta) {
  const bool beta_is_zero = mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO;
  const bool beta_is_on_device = mode == CUBLASLT_POINTER_MODE_DEVICE || product.beta_by_row;
  check(alpha && (beta || beta_is_zero));
  const std::size_t size = size_of(product.scale_type);
  product.alpha = mode == CUBLASLT_POINTER_MODE_HOST ? Argument::copy_of(alpha, size) : Argument{.word = Word(alpha)};
  product.beta = beta_is_zero        ? Argument{.is_copy = true}
                 : beta_is_on_device ? Argument{.word = Word(beta)}
                                     : Argument::copy_of(beta, size);
}

}  // namespace

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return cublasCreate_v2(reinterpret_cast<cublasHandle_t*>(handle));
}
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return cublasDestroy_v2(reinterpret_cast<cublasHandle_t>(handle));
}
size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
size_t cublasLtGetCudartVersion() { return cublasGetCudartVersion(); }
cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int* value) { return cublasGetProperty(type, value); }
const char* cublasLtGetStatusName(cublasStatus_t status) { return cublasGetStatusName(status); }
const char* cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusString(status); }

// The mask is about the choice of an algorithm, and there is only one.
unsigned cublasLtDisableCpuInstructionsSetMask(unsigned mask) {
  static std::atomic<unsigned> last;
  return last.exchange(mask);
}

// NVIDIA's header calls these three, with the size of the descriptor.
cublasStatus_t cublasLtMatrixLayoutInit_internal(cublasLtMatrixLayout_t layout, size_t size, cudaDataType type,
                                                 uint64_t rows, uint64_t columns, int64_t ld) {
  return size < sizeof *layout ? CUBLAS_STATUS_ALLOC_FAILED : cublasLtMatrixLayoutInit(layout, type, rows, columns, ld);
}
cublasStatus_t cublasLtMatmulDescInit_internal(cublasLtMatmulDesc_t matmul, size_t size, cublasComputeType_t compute,
                                               cudaDataType scale) {
  return size < sizeof *matmul ? CUBLAS_STATUS_ALLOC_FAILED : cublasLtMatmulDescInit(matmul, compute, scale);
}
cublasStatus_t cublasLtMatmulPreferenceInit_internal(cublasLtMatmulPreference_t preference, size_t size) {
  return size < sizeof *preference ? CUBLAS_STATUS_ALLOC_FAILED : cublasLtMatmulPreferenceInit(preference);
}

cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayout_t layout, cudaDataType type, uint64_t rows,
                                        uint64_t columns, int64_t ld) {
  return initialize(layout, Layout{type, rows, columns, ld});
}
cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t ld) {
  return create(layout, Layout{type, rows, columns, ld});
}
cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) { return destroy(layout); }
cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout, cublasLtMatrixLayoutAttribute_t which,
                                                const void* value, size_t size) {
  return set<Layout>(layout, which, value, size);
}
cublasStatus_t cublasLtMatrixLayoutGetAttribute(cublasLtMatrixLayout_t layout, cublasLtMatrixLayoutAttribute_t which,
                                                void* value, size_t size, size_t* written) {
  return get<Layout>(layout, which, value, size, written);
}

cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDesc_t matmul, cublasComputeType_t compute, cudaDataType scale) {
  return initialize(matmul, Matmul{compute, scale});
}
cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* matmul, cublasComputeType_t compute, cudaDataType scale) {
  return create(matmul, Matmul{compute, scale});
}
cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t matmul) { return destroy(matmul); }
cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t matmul, cublasLtMatmulDescAttributes_t which,
                                              const void* value, size_t size) {
  return set<Matmul>(matmul, which, value, size);
}
cublasStatus_t cublasLtMatmulDescGetAttribute(cublasLtMatmulDesc_t matmul, cublasLtMatmulDescAttributes_t which,
                                              void* value, size_t size, size_t* written) {
  return get<Matmul>(matmul, which, value, size, written);
}

cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreference_t preference) {
  return initialize(preference, Preference());
}
cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return create(preference, Preference());
}
cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) { return destroy(preference); }
cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t which, const void* value,
                                                    size_t size) {
  return set<Preference>(preference, which, value, size);
}
cublasStatus_t cublasLtMatmulPreferenceGetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t which, void* value,
                                                    size_t size, size_t* written) {
  return get<Preference>(preference, which, value, size, written);
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t* results, int* found) {
  return entry([&] {
    check(preference && wanted > 0 && results && found);
    *found = 0;
    describe(handle, matmul, a, b, c, d);
    std::fill_n(results, wanted, cublasLtMatmulHeuristicResult_t{.state = CUBLAS_STATUS_NOT_INITIALIZED});
    *results = {.wavesCount = 1};
    *found = 1;
  });
}

cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul, cublasLtMatrixLayout_t a,
                                       cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                       const cublasLtMatmulAlgo_t* algo, cublasLtMatmulHeuristicResult_t* result) {
  return entry([&] {
    check(algo && result);
    describe(handle, matmul, a, b, c, d);
    *result = {.algo = result->algo, .wavesCount = 1};
  });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul, const void* alpha, const void* A,
                              cublasLtMatrixLayout_t a, const void* B, cublasLtMatrixLayout_t b, const void* beta,
                              const void* C, cublasLtMatrixLayout_t c, void* D, cublasLtMatrixLayout_t d,
                              const cublasLtMatmulAlgo_t*, void*, size_t, cudaStream_t stream) {
  return entry([&] {
    Product product = describe(handle, matmul, a, b, c, d);
    if (product.m == 0 || product.n == 0 || product.count == 0) return;
    add_factors(product, inside<Matmul>(matmul).pointer_mode, alpha, beta);
    if (inside<Layout>(d).order == CUBLASLT_ORDER_ROW) std::swap(A, B);
    product.a.data = const_cast<void*>(A);
    product.b.data = const_cast<void*>(B);
    product.c.data = const_cast<void*>(C);
    product.d.data = D;
    check(D && (C || !product.beta.is_copy || is_zero(product.beta.pointer(), product.scale_type)));
    check(product.bias.data || !product.has(adds_bias | bias_gradient | sums_a | sums_b));
    check(product.aux.data || !product.has(auxiliary));
    backend::multiply(reinterpret_cast<cublasHandle_t>(handle)->session, stream, product);
  });
}
