// The function objects of CUDA 12's Thrust that Thrust 3 lacks. The build appends this to Thrust's file of the same
// name.
#pragma once

THRUST_NAMESPACE_BEGIN

template <class _Argument, class _Result>
struct unary_function {
  using argument_type = _Argument;
  using result_type = _Result;
};

template <class _First, class _Second, class _Result>
struct binary_function {
  using first_argument_type = _First;
  using second_argument_type = _Second;
  using result_type = _Result;
};

// It gives a value where an argument is a temporary, as one that was converted to the type is.
template <class _Value = void>
struct identity : unary_function<_Value, _Value> {
  _CCCL_HOST_DEVICE constexpr const _Value& operator()(const _Value& __value) const { return __value; }
  _CCCL_HOST_DEVICE constexpr _Value& operator()(_Value& __value) const { return __value; }
  _CCCL_HOST_DEVICE constexpr _Value operator()(_Value&& __value) const { return static_cast<_Value&&>(__value); }
};

template <>
struct identity<void> : ::cuda::std::identity {};

THRUST_NAMESPACE_END
