// The iterators of CUDA 12's CUB, which CUB 3 left to Thrust. The build appends this to CUB's file of the same name.
#pragma once

#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>

CUB_NAMESPACE_BEGIN

template <class _Value, class _Convert, class _Iterator, class = ptrdiff_t>
using TransformInputIterator = THRUST_NS_QUALIFIER::transform_iterator<_Convert, _Iterator, _Value, _Value>;

template <class _Value, class = ptrdiff_t>
using CountingInputIterator = THRUST_NS_QUALIFIER::counting_iterator<_Value>;

template <class _Value, class = ptrdiff_t>
using ConstantInputIterator = THRUST_NS_QUALIFIER::constant_iterator<_Value>;

template <class = ptrdiff_t>
using DiscardOutputIterator = THRUST_NS_QUALIFIER::discard_iterator<>;

CUB_NAMESPACE_END
