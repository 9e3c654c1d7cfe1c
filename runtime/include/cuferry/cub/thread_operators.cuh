// The operators of CUDA 12's CUB, which CUB 3 removed. The build appends this to CUB's file of the same name.
#pragma once

#include <cuda/functional>
#include <cuda/std/functional>

CUB_NAMESPACE_BEGIN

using Sum = ::cuda::std::plus<>;
using Difference = ::cuda::std::minus<>;
using Division = ::cuda::std::divides<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;
using Equality = ::cuda::std::equal_to<>;
using Inequality = ::cuda::std::not_equal_to<>;

CUB_NAMESPACE_END
