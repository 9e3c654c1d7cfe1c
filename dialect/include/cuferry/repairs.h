// What the plugin's repairs call in the place of constructs that only nvcc accepts. Vendors' compilers read a copy of
// it too, so it must suit clang 14.
#pragma clang system_header

#if __cplusplus >= 201103L && !defined(__CUFERRY_REPAIRS_H__)
#define __CUFERRY_REPAIRS_H__

#define __CUFERRY_REPAIR __attribute__((host, device, always_inline, nodebug)) inline

namespace __cuferry_dialect {

// What an operand points to once it has decayed. The C++ library takes the names of the built-in traits for its own.
template <class _Type>
struct __pointing {
  using __pointer = _Type*;
  static constexpr bool __is_address = true;
  static constexpr bool __to_void = __is_same(const volatile _Type, const volatile void);
};
struct __not_pointing {
  static constexpr bool __is_address = false, __to_void = false;
};
template <class _Type>
__attribute__((host, device)) __pointing<_Type> __classify(_Type*, int);
template <class _Type>
__attribute__((host, device)) __not_pointing __classify(const volatile _Type&, ...);
template <class _Type>
__attribute__((host, device)) _Type& __lvalue();
template <class _Type>
using __operand_kind = decltype(::__cuferry_dialect::__classify(__lvalue<_Type>(), 0));

// Arithmetic on a void pointer, in bytes. `_Stored` is a reference if the pointer can be assigned.
template <class _Stored>
struct __byte_pointer {
  using __pointer = typename __operand_kind<_Stored>::__pointer;
  _Stored __value;

  __CUFERRY_REPAIR __pointer operator+(__PTRDIFF_TYPE__ __count) const { return (char*)__value + __count; }
  __CUFERRY_REPAIR __pointer operator-(__PTRDIFF_TYPE__ __count) const { return (char*)__value - __count; }
  __CUFERRY_REPAIR _Stored operator+=(__PTRDIFF_TYPE__ __count) const { return __value = *this + __count; }
  __CUFERRY_REPAIR _Stored operator-=(__PTRDIFF_TYPE__ __count) const { return __value = *this - __count; }
  __CUFERRY_REPAIR _Stored operator++() const { return *this += 1; }
  __CUFERRY_REPAIR _Stored operator--() const { return *this -= 1; }
  __CUFERRY_REPAIR __pointer operator++(int) const { return (char*)++*this - 1; }
  __CUFERRY_REPAIR __pointer operator--(int) const { return (char*)--*this + 1; }
  template <class _Other>
  __CUFERRY_REPAIR __PTRDIFF_TYPE__ operator-(__byte_pointer<_Other> __other) const {
    return (char*)__value - (char*)__other.__value;
  }
  friend __CUFERRY_REPAIR __pointer operator+(__PTRDIFF_TYPE__ __count, __byte_pointer __base) {
    return __base + __count;
  }
};

// A template may also be instantiated with other types, which pass through.
template <class _Type, bool = __operand_kind<_Type>::__to_void>
struct __bytes_of {
  using __type = _Type&&;
};
template <class _Type>
struct __bytes_of<_Type, true> {
  using __type = __byte_pointer<_Type>;
};
template <class _Type>
__CUFERRY_REPAIR typename __bytes_of<_Type>::__type __bytes(_Type&& __operand) {
  return typename __bytes_of<_Type>::__type{static_cast<_Type&&>(__operand)};
}

// The operand of a cast from a pointer to a narrower integer. A template may also cast other types, which pass through.
template <class _To, class _From,
          bool = __is_integral(_To) && !__is_same(const _To, const bool) && __operand_kind<_From>::__is_address>
struct __narrowing {
  static __CUFERRY_REPAIR _From&& __of(_From&& __operand) { return static_cast<_From&&>(__operand); }
};
template <class _To, class _From>
struct __narrowing<_To, _From, true> {
  static __CUFERRY_REPAIR _To __of(_From&& __pointer) { return (_To)(__UINTPTR_TYPE__)__pointer; }
};
template <class _To, class _From>
__CUFERRY_REPAIR auto __narrowed(_From&& __operand)
    -> decltype(__narrowing<_To, _From>::__of(static_cast<_From&&>(__operand))) {
  return __narrowing<_To, _From>::__of(static_cast<_From&&>(__operand));
}

// The initializer of a variable-length array is assigned to one of these. The result initializes an unused pointer.
struct __zeros {
  struct __braces {
    struct {
      double __zero;
    } __inner;
  };

  __CUFERRY_REPAIR __zeros(const void* __array, __SIZE_TYPE__ __size) {
    __builtin_memset(const_cast<void*>(__array), 0, __size);
  }
  __CUFERRY_REPAIR decltype(nullptr) operator=(__braces) const { return nullptr; }
};

template <class _Element>
struct __assigner {
  _Element* __array;
  __SIZE_TYPE__ __length;

  template <__SIZE_TYPE__ _Count>
  __CUFERRY_REPAIR decltype(nullptr) operator=(const _Element (&__values)[_Count]) const {
    for (__SIZE_TYPE__ __i = 0; __i < __length; ++__i) __array[__i] = __i < _Count ? __values[__i] : _Element();
    return nullptr;
  }
};
template <class _Element>
__CUFERRY_REPAIR const __assigner<_Element> __elements(_Element* __array, __SIZE_TYPE__ __size) {
  return {__array, __size / sizeof(_Element)};
}

// `x = {}`, where the braces could also be another type that x takes, as for __half2.
template <class _Type>
struct __target {
  _Type& __object;

  __CUFERRY_REPAIR _Type& operator=(const _Type& __value) const { return __object = __value; }
};
template <class _Type>
__CUFERRY_REPAIR const __target<_Type> __own_type(_Type& __object) {
  return {__object};
}

#if __cplusplus >= 201402L
// The text of an asm statement with "C" operands.
struct __assembly {
  char __text[16384];
  __SIZE_TYPE__ __length;

  constexpr const char* data() const { return __text; }
  constexpr __SIZE_TYPE__ size() const { return __length; }
};

template <class... _Parts>
constexpr __assembly __join(const _Parts&... __parts) {
  __assembly __result{};
  const char* const __texts[] = {__parts...};
  for (const char* __text : __texts) {
    while (*__text) __result.__text[__result.__length++] = *__text++;
  }
  return __result;
}
#endif

}  // namespace __cuferry_dialect

#undef __CUFERRY_REPAIR

#endif
