// What a texture unit does: address texels, convert them and filter them.
// The fixed-point formats and the order of rounding are those measured on an NVIDIA H200.
#pragma once

#include "../../texture_types.h"
#include "../image_layout.h"
#include "libm.h"

namespace __cuferry {

// Each channel is 32 bits: an extended integer, or the bits of a float.
template <int _Channels>
struct Texel {
  unsigned __words[_Channels];
};

// Where to sample. Axes beyond the texture's dimensions are unused.
struct Place {
  float __coordinates[3];
  int __layer;
};

// The two texels that enclose a coordinate on one axis, -1 for the border, and the weight of the second in 256ths.
struct Span {
  int __ends[2], __weight;
};

template <class _Stored>
__CUFERRY_DEVICE unsigned integer_channel(const __cuferry_texture& __texture, const unsigned char* __texel,
                                          int __channel) {
  const _Stored __value = reinterpret_cast<const _Stored*>(__texel)[__channel];
  if (__texture.__read_mode == cudaReadModeElementType) return __value;
  constexpr float __largest = BitsOf<_Stored>(-1) >> (_Stored(-1) < 0);
  float __unit = greater(__value / __largest, -1.0f);
  if (__largest == 255 && __texture.__srgb && __channel < 3) {
    __unit = __unit <= 0.04045f ? __unit / 12.92f : powf((__unit + 0.055f) / 1.055f, 2.4f);
  }
  return bit_cast<unsigned>(__unit);
}

template <int _Channels>
__CUFERRY_DEVICE Texel<_Channels> read_texel(const __cuferry_texture& __texture, const unsigned char* __texel) {
  Texel<_Channels> __result = {};
  const bool __signed_kind = __texture.__channel_kind == cudaChannelFormatKindSigned;
#pragma unroll
  for (int __c = 0; __c < _Channels; __c++) {
    unsigned& __word = __result.__words[__c];
    if (__c > 0 && __c >= __texture.__channel_count) continue;
    if (__texture.__channel_bits == 32) {
      __word = reinterpret_cast<const unsigned*>(__texel)[__c];
    } else if (__texture.__channel_kind == cudaChannelFormatKindFloat) {
      __word = bit_cast<unsigned>(float(reinterpret_cast<const _Float16*>(__texel)[__c]));
    } else if (__texture.__channel_bits == 16) {
      __word = __signed_kind ? integer_channel<short>(__texture, __texel, __c)
                             : integer_channel<unsigned short>(__texture, __texel, __c);
    } else {
      __word = __signed_kind ? integer_channel<signed char>(__texture, __texel, __c)
                             : integer_channel<unsigned char>(__texture, __texel, __c);
    }
  }
  return __result;
}

// The border colour as the texture's format would hold it. For integers, its bits are the integer's.
__CUFERRY_DEVICE unsigned border_channel(const __cuferry_texture& __texture, int __channel) {
  if (__channel >= __texture.__channel_count) return 0;
  const float __color = __texture.__border_color[__channel];
  if (__texture.__channel_kind == cudaChannelFormatKindFloat) return bit_cast<unsigned>(__color);
  const bool __signed_kind = __texture.__channel_kind == cudaChannelFormatKindSigned;
  if (__texture.__read_mode == cudaReadModeNormalizedFloat) {
    return bit_cast<unsigned>(clamped(__color, __signed_kind ? -1.0f : 0.0f, 1.0f));
  }
  const unsigned __unused = 32 - __texture.__channel_bits, __top = bit_cast<unsigned>(__color) << __unused;
  return __signed_kind ? unsigned(int(__top) >> __unused) : __top >> __unused;
}

// A negative index selects the border colour.
template <int _Channels>
__CUFERRY_DEVICE Texel<_Channels> texel_at(const __cuferry_texture& __texture, const __cuferry_image& __image, int __x,
                                           int __y, int __z) {
  Texel<_Channels> __result = read_texel<_Channels>(
      __texture, __image.__data + greater(__z, 0) * __image.__slice_pitch + greater(__y, 0) * __image.__row_pitch +
                     (unsigned long long)greater(__x, 0) * __image.__texel_size);
#pragma unroll
  for (int __c = 0; __c < _Channels; __c++) {
    const unsigned __border = border_channel(__texture, __c);
    __result.__words[__c] = (__x | __y | __z) < 0 ? __border : __result.__words[__c];
  }
  return __result;
}

// __index is at most one period outside the image, or the mode does not repeat.
__CUFERRY_DEVICE int addressed_index(int __index, int __size, int __mode) {
  if (__mode == cudaAddressModeBorder) return unsigned(__index) < unsigned(__size) ? __index : -1;
  if (__mode == cudaAddressModeWrap) __index += __index < 0 ? __size : __index >= __size ? -__size : 0;
  if (__mode == cudaAddressModeMirror) __index = lesser(__index, 2 * __size - 1 - __index);
  return clamped(__index, 0, __size - 1);
}

// The coordinate in 512ths of a texel, rounded down. A normalized one is first cut to 21 bits of fraction.
__CUFERRY_DEVICE int fixed_point(float __x, int __size, int __mode, bool __normalized) {
  __x = __x != __x ? 0 : __x;
  if (!__normalized) return int(floorf(512 * clamped(__x, -2.0f, __size + 2.0f)));
  constexpr int __one = 1 << 21;
  const int __period = __mode == cudaAddressModeWrap ? __one : 2 * __one;
  const bool __repeats = __mode == cudaAddressModeWrap || __mode == cudaAddressModeMirror;
  const int __cut = int(floorf(__one * (__repeats ? __x - 2 * truncf(__x / 2) : clamped(__x, -1.0f, 2.0f))));
  return int((long long)(__repeats ? __cut & (__period - 1) : __cut) * __size >> 12);
}

__CUFERRY_DEVICE Span span_around(const __cuferry_texture& __texture, int __axis, float __x, int __size,
                                  bool __linear) {
  int __mode = __texture.__address_mode[__axis];
  if (!__texture.__normalized_coordinates && __mode != cudaAddressModeBorder) __mode = cudaAddressModeClamp;
  const int __fine = fixed_point(__x, __size, __mode, __texture.__normalized_coordinates);
  if (!__linear) return {{addressed_index(__fine >> 9, __size, __mode), 0}, 0};
  const int __fixed = ((__fine + 1) >> 1) - 128, __first = __fixed >> 8;
  return {{addressed_index(__first, __size, __mode), addressed_index(__first + 1, __size, __mode)}, __fixed & 255};
}

// A corner's weight in 256ths. The whole is divided along z, then x, then y, and rounded at each step.
__CUFERRY_DEVICE int corner_weight(const Span (&__spans)[3], int __i, int __j, int __k) {
  const auto __share = [](int __whole, int __part) { return (__whole * __part + 128) >> 8; };
  const int __slice = __k ? __spans[2].__weight : 256 - __spans[2].__weight;
  const int __right = __share(__slice, __spans[0].__weight), __column = __i ? __right : __slice - __right;
  const int __diagonal = __share(__column, __i ? __spans[1].__weight : 256 - __spans[1].__weight);
  return __i == __j ? __diagonal : __column - __diagonal;
}

template <int _Channels>
__CUFERRY_DEVICE void accumulate_texel(float (&__sums)[_Channels], const Texel<_Channels>& __texel, float __weight) {
#pragma unroll
  for (int __c = 0; __c < _Channels; __c++)
    __sums[__c] += __weight != 0 ? __weight * bit_cast<float>(__texel.__words[__c]) : 0;
}

// Normalized integers leave the filter with 16 bits.
template <int _Channels>
__CUFERRY_DEVICE Texel<_Channels> filtered_texel(const __cuferry_texture& __texture, float (&__sums)[_Channels]) {
  if (__texture.__channel_kind != cudaChannelFormatKindFloat && !__texture.__srgb) {
    const float __steps = __texture.__channel_kind == cudaChannelFormatKindSigned ? 32767 : 65535;
#pragma unroll
    for (float& __sum : __sums) __sum = floorf(__sum * __steps + 0.5f) / __steps;
  }
  return bit_cast<Texel<_Channels>>(__sums);
}

template <int _Dimensions, int _Channels>
__CUFERRY_DEVICE Texel<_Channels> sample_level(const __cuferry_texture& __texture, int __level, const Place& __place) {
  const __cuferry_image& __image = __texture.__levels[__level];
  const bool __linear = __texture.__filter_mode == cudaFilterModeLinear;
  const int __sizes[] = {__image.__width, __image.__height, __image.__depth};
  Span __spans[3] = {{}, {}, {{clamped(__place.__layer, 0, __image.__depth - 1), 0}, 0}};
#pragma unroll
  for (int __axis = 0; __axis < _Dimensions; __axis++) {
    __spans[__axis] = span_around(__texture, __axis, __place.__coordinates[__axis], __sizes[__axis], __linear);
  }
  if (!__linear)
    return texel_at<_Channels>(__texture, __image, __spans[0].__ends[0], __spans[1].__ends[0], __spans[2].__ends[0]);

  float __sums[_Channels] = {};
#pragma unroll
  for (int __corner = 0; __corner < 1 << _Dimensions; __corner++) {
    const int __i = __corner & 1, __j = __corner >> 1 & 1, __k = __corner >> 2;
    accumulate_texel(
        __sums,
        texel_at<_Channels>(__texture, __image, __spans[0].__ends[__i], __spans[1].__ends[__j], __spans[2].__ends[__k]),
        corner_weight(__spans, __i, __j, __k) / 256.0f);
  }
  // The GPU takes a line for an image of one row and samples its upper edge, so a border above it gets half the weight.
  if (_Dimensions == 1 && __texture.__address_mode[1] == cudaAddressModeBorder) {
    for (float& __sum : __sums) __sum /= 2;
    accumulate_texel(__sums, texel_at<_Channels>(__texture, __image, 0, -1, 0), 0.5f);
  }
  return filtered_texel(__texture, __sums);
}

template <int _Dimensions, int _Channels>
__device__ Texel<_Channels> sample_mipmap(const __cuferry_texture& __texture, float __detail, const Place& __place) {
  __detail = fminf(fmaxf(__detail + __texture.__level_bias, __texture.__min_level), __texture.__max_level);
  const int __fixed = int(clamped(__detail, 0.0f, __texture.__level_count - 1.0f) * 256);
  const bool __blends = __texture.__mipmap_filter_mode == cudaFilterModeLinear;
  const int __level = (__blends ? __fixed : __fixed + 128) >> 8;
  const Texel<_Channels> __finer = sample_level<_Dimensions, _Channels>(__texture, __level, __place);
  if (!__blends || (__fixed & 255) == 0) return __finer;
  const float __weight = (__fixed & 255) / 256.0f;
  float __sums[_Channels] = {};
  accumulate_texel(__sums, __finer, 1 - __weight);
  accumulate_texel(__sums, sample_level<_Dimensions, _Channels>(__texture, __level + 1, __place), __weight);
  return bit_cast<Texel<_Channels>>(__sums);
}

// The level of detail at which a step along the longer gradient covers one texel.
__CUFERRY_INTRINSIC float detail_for_gradients(const __cuferry_texture& __texture, float4 __along_x, float4 __along_y) {
  const __cuferry_image& __image = __texture.__levels[0];
  const auto __squared_length = [&](float4 __step) {
    const float __x = __step.x * __image.__width, __y = __step.y * __image.__height, __z = __step.z * __image.__depth;
    return __x * __x + __y * __y + __z * __z;
  };
  return log2f(fmaxf(__squared_length(__along_x), __squared_length(__along_y))) / 2;
}

// The face that a direction points at, and the place on it. The faces are +x, -x, +y, -y, +z, -z.
__CUFERRY_INTRINSIC Place place_on_cube(const __cuferry_texture& __texture, float __x, float __y, float __z,
                                        int __layer) {
  const float __major = fmaxf(fabsf(__x), fmaxf(fabsf(__y), fabsf(__z)));
  const int __face = fabsf(__z) == __major ? 4 + (__z < 0) : fabsf(__y) == __major ? 2 + (__y < 0) : __x < 0;
  const float __s = __face == 0 ? -__z : __face == 1 ? __z : __face == 5 ? -__x : __x;
  const float __t = __face == 2 ? __z : __face == 3 ? -__z : -__y;
  const __cuferry_image& __image = __texture.__levels[0];
  const float __half_side = __texture.__normalized_coordinates ? 0.5f : 0.5f * __image.__width;
  return {{(__s / __major + 1) * __half_side, (__t / __major + 1) * __half_side, 0},
          6 * clamped(__layer, 0, __image.__depth / 6 - 1) + __face};
}

// How far a step in space moves the place on the cube's face.
__CUFERRY_INTRINSIC float4 step_on_cube(float __x, float __y, float __z, float4 __step) {
  const float __major = fmaxf(fabsf(__x), fmaxf(fabsf(__y), fabsf(__z))), __scale = 0.5f / __major;
  const float __growth = fabsf(__z) == __major   ? __step.z / __z
                         : fabsf(__y) == __major ? __step.y / __y
                                                 : __step.x / __x;
  const float __dx = __step.x - __x * __growth, __dy = __step.y - __y * __growth, __dz = __step.z - __z * __growth;
  return {__scale * sqrtf(__dx * __dx + __dy * __dy + __dz * __dz), 0, 0, 0};
}

}  // namespace __cuferry
