/* The memory behind texture and surface objects. The runtime fills it in, and device code reads and filters.
   A cudaTextureObject_t is the address of a __cuferry_texture; a cudaSurfaceObject_t, that of a __cuferry_image.
   Compiled programs depend on this layout: a change needs a new version of the kernel ABI. */
#pragma once

/* Enough for a mipmapped array of the greatest width, 131072. */
#define __CUFERRY_MAX_MIPMAP_LEVELS 18

/* One array, one level of a mipmapped array, or a range of linear or pitched memory. */
struct __cuferry_image {
  unsigned char* __data;
  unsigned long long __row_pitch;   /* bytes */
  unsigned long long __slice_pitch; /* bytes */
  int __width;                      /* texels */
  int __height;                     /* at least 1 */
  int __depth;                      /* at least 1: slices, layers, or six faces for each layer of a cubemap */
  int __texel_size;                 /* bytes */
};

/* Enumerations hold the values of the runtime API, as they stand in cudaTextureDesc and cudaChannelFormatDesc. */
struct __cuferry_texture {
  int __channel_kind;  /* cudaChannelFormatKindSigned, Unsigned or Float */
  int __channel_bits;  /* 8, 16 or 32; a 16-bit float is a half */
  int __channel_count; /* 1, 2 or 4 */
  int __read_mode;
  int __address_mode[3];
  int __filter_mode;
  int __normalized_coordinates;
  int __srgb;
  float __border_color[4];
  int __mipmap_filter_mode;
  float __level_bias;
  float __min_level;
  float __max_level;
  int __level_count; /* 1 unless the resource is a mipmapped array */
  /* The first release had padding here, so its modules read the rest as before. */
  short __max_anisotropy; /* the most texels along a footprint */
  short __blend_slope;    /* in quarters: how much faster than linearly one level gives way to the next */
  struct __cuferry_image __levels[__CUFERRY_MAX_MIPMAP_LEVELS];
};
