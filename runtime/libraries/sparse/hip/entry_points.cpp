// The routines that take bare arrays. hipSPARSE has them under the same names and with the same parameters, and checks
// them itself, so most are passed on with only their descriptors and infos exchanged.
#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <tuple>
#include <variant>
#include <vector>

#include "runtime/libraries/sparse/hip/session.hpp"
#include "runtime/libraries/sparse/routines.hpp"

namespace cuferry::libraries::sparse {
namespace {

/// A copy of an argument, which a graph can keep.
class Argument {
 public:
  template <class Value>
  Argument(Value value) : value_(std::intptr_t(value)) {}
  Argument(const Factor& factor) : value_(factor) {}
  Argument(cusparseMatDescr_t kind) : value_((check(kind != nullptr), *kind)) {}
  Argument(csrilu02Info_t info) : value_(state_of(info, "CreateCsrilu02Info", "DestroyCsrilu02Info")) {}
  Argument(csric02Info_t info) : value_(state_of(info, "CreateCsric02Info", "DestroyCsric02Info")) {}
  Argument(csru2csrInfo_t info) : value_(state_of(info, "CreateCsru2csrInfo", "DestroyCsru2csrInfo")) {}

  std::intptr_t word(Session& session) const {
    if (const auto* factor = std::get_if<Factor>(&value_)) return std::intptr_t(factor->address());
    if (const auto* kind = std::get_if<cusparseMatDescr>(&value_)) return std::intptr_t(session.describe(*kind));
    if (const auto* info = std::get_if<Object>(&value_)) return std::intptr_t(info->get());
    return std::get<std::intptr_t>(value_);
  }

 private:
  static Object state_of(Info* info, const char* maker, const char* destroyer) {
    check(info != nullptr);
    if (!info->state) info->state = make_object(maker, destroyer);
    return info->state;
  }

  std::variant<std::intptr_t, Factor, cusparseMatDescr, Object> value_;
};

using Arguments = std::vector<Argument>;

/// Every argument travels as one word, and words beyond a function's own are ignored.
void pass_on(Session& session, const std::string& name, bool points_at_device, const Arguments& arguments) {
  std::array<std::intptr_t, 20> words{};
  for (std::size_t i = 0; i < arguments.size(); ++i) words.at(i) = arguments[i].word(session);
  std::apply([&](auto... word) { hip(name, session.handle(points_at_device), word...); }, words);
}

bool points_at_device(const Routine& routine) { return routine.handle.pointer_mode == CUSPARSE_POINTER_MODE_DEVICE; }

void pass_as_question(const Routine& routine, const Arguments& arguments) {
  Session::ask(routine.handle,
               [&](Session& session) { pass_on(session, routine.name, points_at_device(routine), arguments); });
}

void pass_into_stream(const Routine& routine, const Arguments& arguments) {
  Session::submit(routine.handle, [name = routine.name, mode = points_at_device(routine), arguments](Session& session) {
    pass_on(session, name, mode, arguments);
  });
}

void pass_and_wait(const Routine& routine, const Arguments& arguments) {
  Session::run(routine.handle, [&](Session& session) {
    pass_on(session, routine.name, points_at_device(routine), arguments);
    session.wait();
  });
}

/// For a result that lies where the pointer mode says.
void pass_for_result(const Routine& routine, const Arguments& arguments) {
  (points_at_device(routine) ? pass_into_stream : pass_and_wait)(routine, arguments);
}

/// Where cuSPARSE has int*, hipSPARSE may have size_t*. This serves both, since the low half comes first.
template <class Size>
void pass_for_size(const Routine& routine, Arguments arguments, Size* place) {
  std::size_t size = 0;
  arguments.back() = &size;
  pass_as_question(routine, arguments);
  require(sizeof(Size) > sizeof(int) || size <= INT_MAX, CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
  give_size(place, size);
}

template <void (*pass)(const Routine&, const Arguments&)>
constexpr auto passed = [](const Routine& routine, auto... arguments) { pass(routine, {arguments...}); };

void write_empty_offsets(const Routine& routine, int* offsets, int lines, cusparseIndexBase_t base) {
  check(lines >= 0);
  Session::submit(routine.handle,
                  [=](Session& session) { session.write_empty_offsets(offsets, CUSPARSE_INDEX_32I, lines, base); });
}

/// cuSPARSE counts Thomas's algorithm, LU and QR from 0, and rocSPARSE from 1. Its LU pivots, and serves for QR.
int interleaved_algorithm(int algorithm) {
  check(algorithm >= 0 && algorithm <= 2);
  return std::min(algorithm + 1, 2);
}

}  // namespace

namespace routines {

constexpr auto in_stream = passed<pass_into_stream>;
constexpr auto identity = in_stream, sort_by_row = in_stream, sort_by_column = in_stream, sort_csr = in_stream,
               sort_csc = in_stream, sort_with_values = in_stream, unsort = in_stream, csr_to_coo = in_stream,
               csr_to_bsr = in_stream, bsr_to_csr = in_stream, csr_to_gebsr = in_stream, gebsr_to_csr = in_stream,
               analyse_factors = in_stream, incomplete_cholesky = in_stream, tridiagonal = in_stream,
               strided_tridiagonal = in_stream, interleaved_pentadiagonal = in_stream;
constexpr auto for_result = passed<pass_for_result>;
constexpr auto count_dense = for_result, count_bsr = for_result, count_gebsr = for_result, count_sum = for_result;
constexpr auto zero_pivot = passed<pass_and_wait>;

constexpr auto measure = [](const Routine& routine, auto... arguments) {
  pass_for_size(routine, {arguments...}, std::get<sizeof...(arguments) - 1>(std::tie(arguments...)));
};

/// hipSPARSE has no form with Ext.
constexpr auto measure_gebsr = [](const Routine& routine, auto... arguments) {
  measure({routine.handle, (letter_of(routine.type) + "csr2gebsr_bufferSize").c_str(), routine.type}, arguments...);
};

constexpr auto measure_interleaved = [](const Routine& routine, int algorithm, auto... rest) {
  measure(routine, interleaved_algorithm(algorithm), rest...);
};

constexpr auto interleaved_tridiagonal = [](const Routine& routine, int algorithm, auto... rest) {
  in_stream(routine, interleaved_algorithm(algorithm), rest...);
};

constexpr auto coo_to_csr = [](const Routine& routine, const int* rows, int count, int height, int* offsets,
                               cusparseIndexBase_t base) {
  count == 0 ? write_empty_offsets(routine, offsets, height, base)
             : in_stream(routine, rows, count, height, offsets, base);
};

constexpr auto csr_to_csc = [](const Routine& routine, int height, int width, int count, const void* values,
                               const int* offsets, const int* columns, void* new_values, int* new_offsets, int* rows,
                               cudaDataType type, cusparseAction_t action, cusparseIndexBase_t base,
                               cusparseCsr2CscAlg_t algorithm, void* buffer) {
  if (count == 0) return write_empty_offsets(routine, new_offsets, width, base);
  in_stream(routine, height, width, count, values, offsets, columns, new_values, new_offsets, rows, type, action, base,
            algorithm, buffer);
};

constexpr auto sum = [](const Routine& routine, int height, int width, const void* alpha, cusparseMatDescr_t kind,
                        int count, const void* values, const int* offsets, const int* columns, const void* beta,
                        auto... rest) {
  in_stream(routine, height, width, factor(routine.handle, alpha, routine.type), kind, count, values, offsets, columns,
            factor(routine.handle, beta, routine.type), rest...);
};

/// rocSPARSE keeps the addresses of the boost's numbers, and reads them by the pointer mode of the factorisation.
constexpr auto incomplete_lu = [](const Routine& routine, int size, int count, cusparseMatDescr_t kind, void* values,
                                  const int* offsets, const int* columns, csrilu02Info_t info,
                                  cusparseSolvePolicy_t policy, void* buffer) {
  const Arguments arguments{size, count, kind, values, offsets, columns, info, policy, buffer};
  const Arguments boost{info, info->boost.is_on, info->boost.tolerance, info->boost.value};
  Session::submit(routine.handle, [=, name = std::string(routine.name),
                                   mode = info->boost.value.on_device != nullptr](Session& session) {
    pass_on(session, name + "_numericBoost", mode, boost);
    pass_on(session, name, mode, arguments);
  });
};

}  // namespace routines
}  // namespace cuferry::libraries::sparse

#include "via/cusparse.def"
