// What NVRTC has built in of <assert.h>, <new>, <utility> and <initializer_list>.
#pragma once

#undef assert
#ifdef NDEBUG
#define assert(...) (static_cast<void>(0))
#else
#define assert(...) \
  ((__VA_ARGS__) ? static_cast<void>(0) : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif

#define __CUFERRY_OPERATOR __device__ __CUFERRY_INLINE
__CUFERRY_OPERATOR void* operator new(size_t __size) { return malloc(__size ? __size : 1); }
__CUFERRY_OPERATOR void* operator new[](size_t __size) { return malloc(__size ? __size : 1); }
__CUFERRY_OPERATOR void operator delete(void* __block) noexcept { free(__block); }
__CUFERRY_OPERATOR void operator delete[](void* __block) noexcept { free(__block); }
__CUFERRY_OPERATOR void operator delete(void* __block, size_t) noexcept { free(__block); }
__CUFERRY_OPERATOR void operator delete[](void* __block, size_t) noexcept { free(__block); }
__CUFERRY_OPERATOR void* operator new(size_t, void* __place) noexcept { return __place; }
__CUFERRY_OPERATOR void* operator new[](size_t, void* __place) noexcept { return __place; }
__CUFERRY_OPERATOR void operator delete(void*, void*) noexcept {}
__CUFERRY_OPERATOR void operator delete[](void*, void*) noexcept {}
#undef __CUFERRY_OPERATOR

namespace std {

enum class align_val_t : ::size_t {};

#ifdef __NV_BUILTIN_MOVE_FORWARD
template <class _Tp>
struct __unreferenced {
  using __type = _Tp;
};
template <class _Tp>
struct __unreferenced<_Tp&> : __unreferenced<_Tp> {};
template <class _Tp>
struct __unreferenced<_Tp&&> : __unreferenced<_Tp> {};
template <class _Tp>
constexpr typename __unreferenced<_Tp>::__type&& move(_Tp&& __value) noexcept {
  return static_cast<typename __unreferenced<_Tp>::__type&&>(__value);
}
template <class _Tp>
constexpr _Tp&& forward(typename __unreferenced<_Tp>::__type& __value) noexcept {
  return static_cast<_Tp&&>(__value);
}
template <class _Tp>
constexpr _Tp&& forward(typename __unreferenced<_Tp>::__type&& __value) noexcept {
  return static_cast<_Tp&&>(__value);
}
#endif

#ifdef __NV_BUILTIN_INITIALIZER_LIST
template <class _Tp>
class initializer_list {
  const _Tp* __first = nullptr;
  ::size_t __count = 0;

 public:
  typedef _Tp value_type;
  typedef const _Tp &reference, &const_reference, *iterator, *const_iterator;
  typedef ::size_t size_type;

  constexpr initializer_list() noexcept {}
  constexpr ::size_t size() const noexcept { return __count; }
  constexpr const _Tp* begin() const noexcept { return __first; }
  constexpr const _Tp* end() const noexcept { return __first + __count; }
};
#endif

}  // namespace std
