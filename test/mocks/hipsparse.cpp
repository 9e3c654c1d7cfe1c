// A mock libhipsparse over the cpu target's cuSPARSE, with the numbers of the version in MOCK_HIPSPARSE_VERSION.
// It has no CSC, and like the real one it throws at a number that it does not know.
#include <cusparse.h>

#include <cstdlib>
#include <map>
#include <string>

static const int version = std::stoi(std::getenv("MOCK_HIPSPARSE_VERSION"));

// For functions whose arguments mean the same on both sides. On x86-64 each travels as one word.
#define WORDS(word) word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k
#define SAME(name) \
  int hipsparse##name(WORDS(long)) { return reinterpret_cast<int (*)(...)>(cusparse##name)(WORDS()); }

extern "C" {

// clang-format off
SAME(Create) SAME(Destroy) SAME(SetStream) SAME(SetPointerMode) SAME(CreateCsr) SAME(CreateCoo) SAME(DestroySpMat)
SAME(CreateDnVec) SAME(DestroyDnVec) SAME(DestroyDnMat)
SAME(SpMV_bufferSize) SAME(SpMV) SAME(SpMM_bufferSize) SAME(SpMM_preprocess) SAME(SpMM)

int hipsparseGetVersion(void*, int* result) { return *result = version, 0; }
// clang-format on

int hipsparseCreateDnMat(cusparseDnMatDescr_t* matrix, int64_t height, int64_t width, int64_t pitch, void* values,
                         cudaDataType type, int order) {
  const std::map<int, cusparseOrder_t> orders{{version < 300000 ? 0 : 2, CUSPARSE_ORDER_ROW}, {1, CUSPARSE_ORDER_COL}};
  return cusparseCreateDnMat(matrix, height, width, pitch, values, type, orders.at(order));
}
}
