// The overloads that take a texture or surface reference itself. Without a format they use the reference's.
#pragma once

static inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference, const void* pointer,
                                          const cudaChannelFormatDesc& format, size_t size = ~0U) {
  return ::cudaBindTexture(offset, &reference, pointer, &format, size);
}
static inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference, const void* pointer,
                                          size_t size = ~0U) {
  return ::cudaBindTexture(offset, &reference, pointer, &reference.channelDesc, size);
}
static inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference, const void* pointer,
                                            const cudaChannelFormatDesc& format, size_t width, size_t height,
                                            size_t pitch) {
  return ::cudaBindTexture2D(offset, &reference, pointer, &format, width, height, pitch);
}
static inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference, const void* pointer,
                                            size_t width, size_t height, size_t pitch) {
  return ::cudaBindTexture2D(offset, &reference, pointer, &reference.channelDesc, width, height, pitch);
}
static inline cudaError_t cudaBindTextureToArray(const textureReference& reference, cudaArray_const_t array,
                                                 const cudaChannelFormatDesc& format) {
  return ::cudaBindTextureToArray(&reference, array, &format);
}
static inline cudaError_t cudaBindTextureToArray(const textureReference& reference, cudaArray_const_t array) {
  return ::cudaBindTextureToArray(&reference, array, &reference.channelDesc);
}
static inline cudaError_t cudaBindTextureToMipmappedArray(const textureReference& reference,
                                                          cudaMipmappedArray_const_t array,
                                                          const cudaChannelFormatDesc& format) {
  return ::cudaBindTextureToMipmappedArray(&reference, array, &format);
}
static inline cudaError_t cudaBindTextureToMipmappedArray(const textureReference& reference,
                                                          cudaMipmappedArray_const_t array) {
  return ::cudaBindTextureToMipmappedArray(&reference, array, &reference.channelDesc);
}
static inline cudaError_t cudaBindSurfaceToArray(const surfaceReference& reference, cudaArray_const_t array,
                                                 const cudaChannelFormatDesc& format) {
  return ::cudaBindSurfaceToArray(&reference, array, &format);
}
static inline cudaError_t cudaBindSurfaceToArray(const surfaceReference& reference, cudaArray_const_t array) {
  return ::cudaBindSurfaceToArray(&reference, array, &reference.channelDesc);
}
static inline cudaError_t cudaUnbindTexture(const textureReference& reference) {
  return ::cudaUnbindTexture(&reference);
}
static inline cudaError_t cudaGetTextureAlignmentOffset(size_t* offset, const textureReference& reference) {
  return ::cudaGetTextureAlignmentOffset(offset, &reference);
}
