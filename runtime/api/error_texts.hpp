// The names and texts of error codes.
#pragma once

#include <cuda.h>
#include <driver_types.h>

namespace cuferry::runtime {

inline constexpr char unknown_code[] = "unrecognized error code";

struct ErrorName {
  int code;
  const char* name;
};

#define __CUFERRY_ENUMERATOR(name, value) {value, #name},
inline constexpr ErrorName runtime_error_names[] = {
#include <cuferry/api/runtime_errors.def>
};
inline constexpr ErrorName driver_error_names[] = {
#include <cuferry/api/driver_errors.def>
};
#undef __CUFERRY_ENUMERATOR

struct ErrorNames {
  const char *runtime, *driver;
};

inline ErrorNames names_of(int code) {
  const auto name_in = [&](const auto& rows) -> const char* {
    for (const ErrorName& row : rows) {
      if (row.code == code) return row.name;
    }
    return nullptr;
  };
  return {name_in(runtime_error_names), name_in(driver_error_names)};
}

#define __CUFERRY_ERROR_TEXT(code, text) {code, text},
inline constexpr struct ErrorText {
  int code;
  const char* text;
} error_texts[] = {
#include "runtime/include/cuferry/error_texts.def"
    {CUDA_ERROR_CONTEXT_ALREADY_CURRENT, "context already current"},
};
#undef __CUFERRY_ERROR_TEXT

inline const char* text_of(int code) {
  for (const auto& row : error_texts) {
    if (row.code == code) return row.text;
  }
  return unknown_code;
}

}  // namespace cuferry::runtime
