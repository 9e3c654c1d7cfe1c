// Splits a format into its conversions, and hands each to the C library with its one value.
#include "runtime/platform/device_printf.hpp"

#include <cstdio>
#include <cstring>
#include <string_view>

#include "runtime/platform/support.hpp"

namespace cuferry::runtime {
namespace {

class Printer {
 public:
  Printer(std::string& output, const char* format, const void* arguments)
      : output_(output), rest_(format), arguments_(static_cast<const char*>(arguments)) {}

  int print() {
    while (*rest_) {
      output_ += take(std::strcspn(rest_, "%"));
      if (*rest_) convert();
    }
    return used_;
  }

 private:
  std::string_view take(std::size_t length) { return {std::exchange(rest_, rest_ + length), length}; }
  std::string_view take_any(const char* characters) { return take(std::strspn(rest_, characters)); }

  template <class T>
  T next_argument() {
    T value{};
    offset_ = round_up(offset_, sizeof value);
    if (arguments_) std::memcpy(static_cast<void*>(&value), arguments_ + offset_, sizeof value);
    offset_ += sizeof value;
    ++used_;
    return value;
  }

  std::string take_number() {
    if (*rest_ != '*') return std::string(take_any("0123456789"));
    ++rest_;
    return std::to_string(next_argument<int>());
  }

  template <class T>
  void append(const std::string& conversion, T value) {
    const int length = std::snprintf(nullptr, 0, conversion.c_str(), value);
    if (length <= 0) return;
    output_.resize(output_.size() + length);
    std::snprintf(&*(output_.end() - length), length + 1, conversion.c_str(), value);
  }

  void convert() {
    const char* start = rest_++;
    std::string conversion = "%";
    conversion += take_any("-+ #0");
    conversion += take_number();
    if (*rest_ == '.') {
      ++rest_;
      if (const std::string precision = take_number(); !precision.starts_with('-')) conversion += '.' + precision;
    }
    const std::string_view size = take_any("hlLjzt");
    const char type = *rest_ ? *rest_++ : '?';
    if (type == '%') {
      output_ += '%';
    } else if (std::strchr("diouxX", type) && !size.empty() && size[0] != 'h') {
      append(conversion + "ll" + type, next_argument<long long>());
    } else if (std::strchr("diouxX", type)) {
      append(conversion.append(size) + type, next_argument<int>());
    } else if (std::strchr("aAeEfFgG", type)) {
      append(conversion + type, next_argument<double>());
    } else if (type == 'c') {
      append(conversion + type, next_argument<int>());
    } else if (type == 'p') {
      append(conversion + type, next_argument<const void*>());
    } else if (type == 's') {
      const char* text = next_argument<const char*>();
      append(conversion + type, text ? text : "(null)");
    } else {
      output_.append(start, rest_);
    }
  }

  std::string& output_;
  const char* rest_;
  const char* arguments_;
  std::size_t offset_ = 0;
  int used_ = 0;
};

}  // namespace

int format_device_printf(std::string& output, const char* format, const void* arguments) {
  return format ? Printer(output, format, arguments).print() : -1;
}

}  // namespace cuferry::runtime
