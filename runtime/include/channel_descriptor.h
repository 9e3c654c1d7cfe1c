/* The channel format of each C++ type that a texture can hold. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {

inline cudaChannelFormatDesc __cuferry_channels(int count, int bits, cudaChannelFormatKind kind) {
  return cudaCreateChannelDesc(bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind);
}

template <class T>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return __cuferry_channels(0, 0, cudaChannelFormatKindNone);
}

#define __CUFERRY_CHANNELS(T, count, kind)                         \
  template <>                                                      \
  inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() {        \
    return __cuferry_channels(count, sizeof(T) * 8 / count, kind); \
  }
#define __CUFERRY_CHANNEL_FAMILY(T, vector, kind) \
  __CUFERRY_CHANNELS(T, 1, kind)                  \
  __CUFERRY_CHANNELS(vector##1, 1, kind)          \
  __CUFERRY_CHANNELS(vector##2, 2, kind)          \
  __CUFERRY_CHANNELS(vector##4, 4, kind)

__CUFERRY_CHANNELS(char, 1, char(-1) < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)
__CUFERRY_CHANNEL_FAMILY(signed char, char, cudaChannelFormatKindSigned)
__CUFERRY_CHANNEL_FAMILY(unsigned char, uchar, cudaChannelFormatKindUnsigned)
__CUFERRY_CHANNEL_FAMILY(short, short, cudaChannelFormatKindSigned)
__CUFERRY_CHANNEL_FAMILY(unsigned short, ushort, cudaChannelFormatKindUnsigned)
__CUFERRY_CHANNEL_FAMILY(int, int, cudaChannelFormatKindSigned)
__CUFERRY_CHANNEL_FAMILY(unsigned int, uint, cudaChannelFormatKindUnsigned)
__CUFERRY_CHANNEL_FAMILY(float, float, cudaChannelFormatKindFloat)

#undef __CUFERRY_CHANNEL_FAMILY
#undef __CUFERRY_CHANNELS

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return __cuferry_channels(1, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return __cuferry_channels(2, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return __cuferry_channels(4, 16, cudaChannelFormatKindFloat);
}
}
#endif

#endif
