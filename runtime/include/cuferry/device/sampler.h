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

// The part of a texture that one fetch covers: __length texels of level __detail, in a line.
struct Footprint {
  float __detail;
  float __length = 1;
  float __direction[2] = {};  // a unit vector, in texels
};

// Samples in pairs about the place, __spacing texels apart. The outermost pair has what is left of the length.
template <int _Dimensions, int _Channels>
__CUFERRY_DEVICE Texel<_Channels> sample_line(const __cuferry_texture& __texture, int __level, const Place& __place,
                                              const Footprint& __footprint, float __spacing) {
  const __cuferry_image& __image = __texture.__levels[__level];
  const int __sizes[] = {__image.__width, __image.__height};
  const float __length = __footprint.__length;
  float __sums[_Channels] = {};
#pragma nounroll
  for (int __i = 0;; __i++) {
    const int __pair = __i / 2;
    const float __distance = __length < 2 ? 1 - 1 / __length : __pair + 0.5f;
    Place __moved = __place;
#pragma unroll
    for (int __axis = 0; __axis < 2; __axis++) {
      const float __texels = (__i % 2 ? __distance : -__distance) * __spacing * __footprint.__direction[__axis];
      __moved.__coordinates[__axis] += __texture.__normalized_coordinates ? __texels / __sizes[__axis] : __texels;
    }
    const Texel<_Channels> __texel = sample_level<_Dimensions, _Channels>(__texture, __level, __moved);
    if (__length <= 1) return __texel;
    const float __left = __length / 2 - __pair;
    accumulate_texel(__sums, __texel, lesser(__left, 1.0f) / __length);
    if (__i % 2 && __left <= 1) return bit_cast<Texel<_Channels>>(__sums);
  }
}

template <int _Dimensions, int _Channels>
__device__ Texel<_Channels> sample_mipmap(const __cuferry_texture& __texture, Footprint __footprint,
                                          const Place& __place) {
  const float __detail =
      fminf(fmaxf(__footprint.__detail + __texture.__level_bias, __texture.__min_level), __texture.__max_level);
  const int __fixed = int(clamped(__detail, 0.0f, __texture.__level_count - 1.0f) * 256);
  const int __sharpened = __texture.__mipmap_filter_mode == cudaFilterModeLinear
                              ? clamped(128 + (((__fixed & 255) - 128) * __texture.__blend_slope >> 2), 0, 256)
                              : (__fixed & 128) * 2;
  const int __level = (__fixed >> 8) + (__sharpened >> 8);
  const float __weight = (__sharpened & 255) / 256.0f;
  // Between two levels, the finer is sampled more sparsely and the coarser over fewer texels.
  const float __stretch = __footprint.__length > 1 ? exp2f(__weight) : 1;
  const Texel<_Channels> __finer =
      sample_line<_Dimensions, _Channels>(__texture, __level, __place, __footprint, __stretch);
  if (__weight == 0) return __finer;
  __footprint.__length = greater(__footprint.__length * __stretch / 2, 1.0f);
  float __sums[_Channels] = {};
  accumulate_texel(__sums, __finer, 1 - __weight);
  accumulate_texel(__sums, sample_line<_Dimensions, _Channels>(__texture, __level + 1, __place, __footprint, 1),
                   __weight);
  return bit_cast<Texel<_Channels>>(__sums);
}

// The texture unit's estimate of a vector's length.
__CUFERRY_DEVICE float rough_length(float4 __step) {
  const float __x = fabsf(__step.x), __y = fabsf(__step.y), __z = fabsf(__step.z);
  const float __high = fmaxf(__x, __y), __low = fminf(__x, __y);
  return fmaxf(__high, __z) + 11 / 32.0f * fmaxf(__low, fminf(__high, __z)) + fminf(__low, __z) / 4;
}

template <int _Dimensions>
__CUFERRY_DEVICE float4 in_texels(const __cuferry_texture& __texture, float4 __step) {
  const __cuferry_image& __image = __texture.__levels[0];
  const auto __scaled = [&](float __part, int __size) {
    return __part != __part ? 0 : clamped(__texture.__normalized_coordinates ? __part * __size : __part, -1e9f, 1e9f);
  };
  return {__scaled(__step.x, __image.__width), _Dimensions > 1 ? __scaled(__step.y, __image.__height) : 0,
          _Dimensions > 2 ? __scaled(__step.z, __image.__depth) : 0, 0};
}

// The major axis is the longest of the two gradients and their two diagonals, and the minor one follows from the area.
// A volume, and integers that are read as such, get a single sample.
template <int _Dimensions>
__CUFERRY_DEVICE Footprint footprint_of(const __cuferry_texture& __texture, float4 __along_x, float4 __along_y) {
  const float4 __a = in_texels<_Dimensions>(__texture, __along_x), __b = in_texels<_Dimensions>(__texture, __along_y);
  const auto __diagonal = [&](float __sign) {
    constexpr float __half_root = 11 / 16.0f;
    return float4{(__a.x + __sign * __b.x) * __half_root, (__a.y + __sign * __b.y) * __half_root,
                  (__a.z + __sign * __b.z) * __half_root, 0};
  };
  const auto __longer = [](float4 __u, float4 __v) { return rough_length(__v) > rough_length(__u) ? __v : __u; };
  const float4 __axis = __longer(__longer(__a, __b), __longer(__diagonal(1), __diagonal(-1)));
  const float __major = rough_length(__axis);
  if (_Dimensions == 3 || __texture.__max_anisotropy <= 1 || __major == 0) return {log2f(__major)};

  const float __area = fabsf(__a.x * __b.y - __a.y * __b.x);
  const float __minor = clamped(__area / __major, __major / __texture.__max_anisotropy, __major);
  const float __length = greater(__major / greater(__minor, 1.0f), 1.0f);
  const float __detail = log2f(__minor), __norm = sqrtf(__axis.x * __axis.x + __axis.y * __axis.y);
  if (__texture.__channel_kind != cudaChannelFormatKindFloat && __texture.__read_mode == cudaReadModeElementType)
    return {__detail};
  return {__detail, __length, {__axis.x / __norm, __axis.y / __norm}};
}

// The face that a direction points at. The faces are +x, -x, +y, -y, +z, -z.
__CUFERRY_DEVICE int face_of_cube(float __x, float __y, float __z) {
  const float __major = fmaxf(fabsf(__x), fmaxf(fabsf(__y), fabsf(__z)));
  return fabsf(__z) == __major ? 4 + (__z < 0) : fabsf(__y) == __major ? 2 + (__y < 0) : __x < 0;
}

// The parts of a vector along a face's two axes.
__CUFERRY_DEVICE float2 along_face(int __face, float __x, float __y, float __z) {
  return {__face == 0   ? -__z
          : __face == 1 ? __z
          : __face == 5 ? -__x
                        : __x,
          __face == 2   ? __z
          : __face == 3 ? -__z
                        : -__y};
}

__CUFERRY_DEVICE float half_side_of_cube(const __cuferry_texture& __texture) {
  return __texture.__normalized_coordinates ? 0.5f : 0.5f * __texture.__levels[0].__width;
}

__CUFERRY_INTRINSIC Place place_on_cube(const __cuferry_texture& __texture, float __x, float __y, float __z,
                                        int __layer) {
  const float __major = fmaxf(fabsf(__x), fmaxf(fabsf(__y), fabsf(__z))), __half_side = half_side_of_cube(__texture);
  const int __face = face_of_cube(__x, __y, __z);
  const float2 __along = along_face(__face, __x, __y, __z);
  return {{(__along.x / __major + 1) * __half_side, (__along.y / __major + 1) * __half_side, 0},
          6 * clamped(__layer, 0, __texture.__levels[0].__depth / 6 - 1) + __face};
}

// How a whole step in space moves the place in the plane of the cube's face.
__CUFERRY_INTRINSIC float4 step_on_cube(const __cuferry_texture& __texture, float __x, float __y, float __z,
                                        float4 __step) {
  const int __face = face_of_cube(__x, __y, __z);
  const auto __project = [&](float __a, float __b, float __c) {
    const float __scale = half_side_of_cube(__texture) / fabsf(__face >= 4 ? __c : __face >= 2 ? __b : __a);
    const float2 __along = along_face(__face, __a, __b, __c);
    return float2{__scale * __along.x, __scale * __along.y};
  };
  const float2 __from = __project(__x, __y, __z), __to = __project(__x + __step.x, __y + __step.y, __z + __step.z);
  return {__to.x - __from.x, __to.y - __from.y, 0, 0};
}

}  // namespace __cuferry
