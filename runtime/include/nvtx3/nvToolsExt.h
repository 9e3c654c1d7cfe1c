/* NVTX: ranges and marks on the timeline of `cuferry profile`. It needs no library, and does nothing in a run that is
   not profiled. Colours, categories and payloads are accepted and not shown. */
#ifndef NVTX_VERSION
#define NVTX_VERSION 3

#pragma GCC system_header

#include "../cuferry/nvtx_calls.h"

#define NVTX_API
#define NVTX_DECLSPEC
#define NVTX_INLINE_STATIC static __inline__
#define NVTX_SUCCESS 0
#define NVTX_FAIL 1
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

#ifdef __cplusplus
extern "C" {
#endif

typedef uint64_t nvtxRangeId_t;
/* Both are the address of the recorder's copy of the text. */
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version;
  uint16_t size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType;
  int32_t reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

static __inline__ int64_t __cuferry_nvtx_event(char __kind, nvtxDomainHandle_t __domain,
                                               const nvtxEventAttributes_t* __event, int64_t __otherwise) {
  const int __type = __event ? __event->messageType : 0;
  const int __is_narrow = __type == NVTX_MESSAGE_TYPE_ASCII || __type == NVTX_MESSAGE_TYPE_REGISTERED;
  return __cuferry_nvtx_call(__kind, __domain, __is_narrow ? __event->message.ascii : NULL,
                             __type == NVTX_MESSAGE_TYPE_UNICODE ? __event->message.unicode : NULL, 0, __otherwise);
}

__CUFERRY_NVTX_FUNCTION void nvtxInitialize(const void* __reserved) { (void)__reserved; }

__CUFERRY_NVTX_FUNCTION nvtxDomainHandle_t nvtxDomainCreateA(const char* __text) {
  return (nvtxDomainHandle_t)__cuferry_nvtx_call('S', NULL, __text, NULL, 0, 0);
}
__CUFERRY_NVTX_FUNCTION nvtxDomainHandle_t nvtxDomainCreateW(const wchar_t* __text) {
  return (nvtxDomainHandle_t)__cuferry_nvtx_call('S', NULL, NULL, __text, 0, 0);
}
__CUFERRY_NVTX_FUNCTION void nvtxDomainDestroy(nvtxDomainHandle_t __domain) { (void)__domain; }
__CUFERRY_NVTX_FUNCTION nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t __domain, const char* __text) {
  return (nvtxStringHandle_t)__cuferry_nvtx_call('S', __domain, __text, NULL, 0, 0);
}
__CUFERRY_NVTX_FUNCTION nvtxStringHandle_t nvtxDomainRegisterStringW(nvtxDomainHandle_t __domain,
                                                                     const wchar_t* __text) {
  return (nvtxStringHandle_t)__cuferry_nvtx_call('S', __domain, NULL, __text, 0, 0);
}

__CUFERRY_NVTX_FUNCTION void nvtxDomainMarkEx(nvtxDomainHandle_t __domain, const nvtxEventAttributes_t* __event) {
  __cuferry_nvtx_event('!', __domain, __event, 0);
}
__CUFERRY_NVTX_FUNCTION void nvtxMarkEx(const nvtxEventAttributes_t* __event) { nvtxDomainMarkEx(NULL, __event); }
__CUFERRY_NVTX_FUNCTION void nvtxMarkA(const char* __text) { __cuferry_nvtx_call('!', NULL, __text, NULL, 0, 0); }
__CUFERRY_NVTX_FUNCTION void nvtxMarkW(const wchar_t* __text) { __cuferry_nvtx_call('!', NULL, NULL, __text, 0, 0); }

__CUFERRY_NVTX_FUNCTION int nvtxDomainRangePushEx(nvtxDomainHandle_t __domain, const nvtxEventAttributes_t* __event) {
  return (int)__cuferry_nvtx_event('(', __domain, __event, NVTX_NO_PUSH_POP_TRACKING);
}
__CUFERRY_NVTX_FUNCTION int nvtxRangePushEx(const nvtxEventAttributes_t* __event) {
  return nvtxDomainRangePushEx(NULL, __event);
}
__CUFERRY_NVTX_FUNCTION int nvtxRangePushA(const char* __text) {
  return (int)__cuferry_nvtx_call('(', NULL, __text, NULL, 0, NVTX_NO_PUSH_POP_TRACKING);
}
__CUFERRY_NVTX_FUNCTION int nvtxRangePushW(const wchar_t* __text) {
  return (int)__cuferry_nvtx_call('(', NULL, NULL, __text, 0, NVTX_NO_PUSH_POP_TRACKING);
}
__CUFERRY_NVTX_FUNCTION int nvtxDomainRangePop(nvtxDomainHandle_t __domain) {
  return (int)__cuferry_nvtx_call(')', __domain, NULL, NULL, 0, NVTX_NO_PUSH_POP_TRACKING);
}
__CUFERRY_NVTX_FUNCTION int nvtxRangePop(void) { return nvtxDomainRangePop(NULL); }

__CUFERRY_NVTX_FUNCTION nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t __domain,
                                                             const nvtxEventAttributes_t* __event) {
  return (nvtxRangeId_t)__cuferry_nvtx_event('[', __domain, __event, 0);
}
__CUFERRY_NVTX_FUNCTION nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* __event) {
  return nvtxDomainRangeStartEx(NULL, __event);
}
__CUFERRY_NVTX_FUNCTION nvtxRangeId_t nvtxRangeStartA(const char* __text) {
  return (nvtxRangeId_t)__cuferry_nvtx_call('[', NULL, __text, NULL, 0, 0);
}
__CUFERRY_NVTX_FUNCTION nvtxRangeId_t nvtxRangeStartW(const wchar_t* __text) {
  return (nvtxRangeId_t)__cuferry_nvtx_call('[', NULL, NULL, __text, 0, 0);
}
__CUFERRY_NVTX_FUNCTION void nvtxDomainRangeEnd(nvtxDomainHandle_t __domain, nvtxRangeId_t __range) {
  __cuferry_nvtx_call(']', __domain, NULL, NULL, __range, 0);
}
__CUFERRY_NVTX_FUNCTION void nvtxRangeEnd(nvtxRangeId_t __range) { nvtxDomainRangeEnd(NULL, __range); }

__CUFERRY_NVTX_FUNCTION void nvtxNameOsThreadA(uint32_t __thread_id, const char* __text) {
  __cuferry_nvtx_call('T', NULL, __text, NULL, __thread_id, 0);
}
__CUFERRY_NVTX_FUNCTION void nvtxNameOsThreadW(uint32_t __thread_id, const wchar_t* __text) {
  __cuferry_nvtx_call('T', NULL, NULL, __text, __thread_id, 0);
}
__CUFERRY_NVTX_FUNCTION void nvtxNameCategoryA(uint32_t __category, const char* __name) {
  (void)__category, (void)__name;
}
__CUFERRY_NVTX_FUNCTION void nvtxNameCategoryW(uint32_t __category, const wchar_t* __name) {
  (void)__category, (void)__name;
}
__CUFERRY_NVTX_FUNCTION void nvtxDomainNameCategoryA(nvtxDomainHandle_t __domain, uint32_t __category,
                                                     const char* __name) {
  (void)__domain, (void)__category, (void)__name;
}
__CUFERRY_NVTX_FUNCTION void nvtxDomainNameCategoryW(nvtxDomainHandle_t __domain, uint32_t __category,
                                                     const wchar_t* __name) {
  (void)__domain, (void)__category, (void)__name;
}

#include "../cuferry/nvtx_resources.h"

#ifdef __cplusplus
}
#endif

#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA

#endif
