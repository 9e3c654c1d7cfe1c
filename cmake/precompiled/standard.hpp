// The headers that most files of CUDA's libraries read. clang-tidy is spared those that a file does not include.
#ifndef __clang_analyzer__
#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <complex>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>
#endif
