// nvcc: -lcublas
// Every S, D, C and Z routine of cuBLAS against NVIDIA's library: its results under each combination of options and in
// both pointer modes, and its status when one argument at a time is spoilt. Given any argument, the program prints the
// rows of cublas_routines.def anew.
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <string>
#include <vector>

struct Routine {
  const char* name;
  void* function;
  // A number is itself. o, u, d, s: an operation, fill mode, diagonal, side. v: an array or a scalar. p: a list of arrays.
  // i: an array of int, which holds valid pivots. N: null. A number after L is a stride, and after x a step of either sign.
  const char* arguments;
  double fingerprint;
  const char* statuses;  // ? where NVIDIA's library does not keep to its manual
};

#define ROUTINE(name, ...) {#name, reinterpret_cast<void*>(cublas##name), __VA_ARGS__},
const Routine routines[] = {
#include "cublas_routines.def"
};

constexpr int length = 320, member_length = 80;
// Each argument has one. The middle is passed, so that a negative leading dimension stays inside.
struct Slot {
  double below[2 * length];
  union {
    double doubles[length];
    float floats[length];
    int ints[length];
  };
  void* list[4];
};

Slot* slots;
cublasHandle_t handle;

class Trial {
 public:
  explicit Trial(const Routine& routine) : routine_(routine) {
    const char letter = routine.name[routine.name[0] == 'I'] | 0x20;
    is_double_ = letter == 'd' || letter == 'z';
    std::istringstream words(routine.arguments);
    for (std::string word; words >> word;) words_.push_back(word);
    for (size_t i = 0; i < words_.size(); ++i) {
      for (int j = 0; j < 4; ++j) slots[i].list[j] = slots[i].floats + j % 2 * member_length * (1 + is_double_);
      const char kind = words_[i][0];
      arguments_[i] = kind == 'v' || kind == 'i' ? long(slots[i].ints)
                      : kind == 'p'              ? long(slots[i].list)
                                                 : atol(words_[i].c_str() + (kind == 'L' || kind == 'x'));
    }
  }

  // A weighted sum of all that the calls change, and the sum of the changes' sizes.
  void compute(double& fingerprint, double& scale) {
    int combinations = 1;
    for (size_t i = 0; i < words_.size(); ++i) combinations *= choices(i);
    for (int combination = 0; combination < combinations; ++combination) {
      for (size_t i = 0, rest = combination; i < words_.size(); rest /= choices(i++)) {
        choose(i, rest % choices(i));
      }
      fill();
      const int status = call();
      fingerprint += status;
      for (size_t i = 0; i < words_.size() && status == 0; ++i) {
        for (int j = 0; j < length && is_array(i); ++j) {
          const double change = value(i, j) - initial(i, j);
          fingerprint += change * (1 + (i * 31 + j * 17 + combination * 7) % 23 / 8.0);
          scale += fabs(change);
        }
      }
    }
  }

  // For each number, the statuses when it is -1, 0 and 1; for each option, when it is past the last.
  std::string spoil() {
    for (size_t i = 0; i < words_.size(); ++i) choose(i, 0);
    std::string statuses;
    for (size_t i = 0; i < words_.size(); ++i) {
      if (is_array(i) || strchr("NL", words_[i][0])) continue;
      const long proper = arguments_[i];
      if (!statuses.empty()) statuses += ' ';
      for (long bad : words_[i].size() == 1 && choices(i) > 1 ? std::vector<long>{4} : std::vector<long>{-1, 0, 1}) {
        arguments_[i] = bad;
        fill();
        const bool is_open = statuses.size() < strlen(routine_.statuses) && routine_.statuses[statuses.size()] == '?';
        statuses += is_open ? '?' : "0123456789abcdef"[call() & 15];
      }
      arguments_[i] = proper;
    }
    return statuses;
  }

 private:
  int choices(size_t i) const { return words_[i] == "o" ? 3 : strchr("udsx", words_[i][0]) ? 2 : 1; }
  void choose(size_t i, int choice) {
    if (choices(i) > 1) arguments_[i] = words_[i][0] != 'x' ? choice : labs(arguments_[i]) * (choice ? -1 : 1);
  }
  bool is_array(size_t i) const { return strchr("vpi", words_[i][0]); }

  double initial(size_t i, int j) const {
    if (words_[i] == "i") return j % 4 == 0 ? 3 : 4;
    const unsigned bits = (unsigned(i * 977 + j) * 2654435761u >> 9) * 40503u >> 7;
    return (bits & 256 ? -1 : 1) * (1 + (bits & 255) / 256.0);
  }

  double value(size_t i, int j) const {
    return words_[i] == "i" ? double(slots[i].ints[j]) : is_double_ ? slots[i].doubles[j] : slots[i].floats[j];
  }

  void fill() {
    for (size_t i = 0; i < words_.size(); ++i) {
      for (int j = 0; j < length && is_array(i); ++j) {
        if (words_[i] == "i") slots[i].ints[j] = initial(i, j);
        else if (is_double_) slots[i].doubles[j] = initial(i, j);
        else slots[i].floats[j] = initial(i, j);
      }
    }
  }

  int call() {
    const long* a = arguments_;
    const int status = reinterpret_cast<int (*)(cublasHandle_t, ...)>(routine_.function)(
        handle, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13], a[14], a[15], a[16]);
    if (cudaDeviceSynchronize() != cudaSuccess) printf("%s faulted\n", routine_.name), exit(1);
    return status;
  }

  const Routine& routine_;
  bool is_double_;
  std::vector<std::string> words_;
  long arguments_[17] = {};
};

int main(int count, char**) {
  if (cudaMallocHost(&slots, 18 * sizeof(Slot)) || cublasCreate(&handle)) return 1;
  int failures = 0;
  for (const Routine& routine : routines) {
    Trial trial(routine);
    double on_device = 0, on_host = 0, scale = 0;
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    trial.compute(on_device, scale);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
    trial.compute(on_host, scale);
    const std::string statuses = trial.spoil();
    const auto is_right = [&](double found) { return fabs(found - routine.fingerprint) < 2e-5 * scale; };
    const bool agrees = is_right(on_device) && is_right(on_host) && statuses == routine.statuses;
    failures += !agrees;
    if (count > 1 || !agrees) printf("ROUTINE(%s, \"%s\", %.8g, \"%s\")\n", routine.name, routine.arguments, on_host, statuses.c_str());
    if (!agrees && fabs(on_device - on_host) > 2e-5 * scale) printf("// With device pointers, %.8g\n", on_device);
    fflush(stdout);
  }
  if (cublasDestroy(handle) || failures) return 1;
  puts("PASSED");
}
