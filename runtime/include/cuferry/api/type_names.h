// nvrtcGetTypeName, which spells a host type for a name expression.
#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <string>
#include <typeinfo>

inline nvrtcResult nvrtcGetTypeName(const std::type_info& __type, std::string* __name) {
  char* const __spelled = abi::__cxa_demangle(__type.name(), NULL, NULL, NULL);
  if (!__spelled) return NVRTC_ERROR_INTERNAL_ERROR;
  __name->assign(__spelled);
  std::free(__spelled);
  return NVRTC_SUCCESS;
}

// As a template's argument, a type keeps the const and the & that typeid drops.
template <class>
struct __cuferry_named {};

template <class _Tp>
nvrtcResult nvrtcGetTypeName(std::string* __name) {
  const nvrtcResult __status = nvrtcGetTypeName(typeid(__cuferry_named<_Tp>), __name);
  if (__status == NVRTC_SUCCESS) __name->erase(__name->size() - 1).erase(0, __name->find('<') + 1);
  return __status;
}
