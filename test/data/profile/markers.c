/* NVTX from C89, with a domain and a registered text, and through the library alone. */
#ifdef OWN_DECLARATIONS
int nvtxRangePushA(const char*);
int nvtxRangePop(void);
int main(void) {
  nvtxRangePushA("solver:step");
  nvtxRangePop();
  return 0;
}
#else
#include <nvToolsExt.h>
#include <nvToolsExtCudaRt.h>
int main(void) {
  nvtxDomainHandle_t domain = nvtxDomainCreateA("solver");
  nvtxEventAttributes_t event = {0};
  event.version = NVTX_VERSION;
  event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
  event.message.registered = nvtxDomainRegisterStringA(domain, "step");
  nvtxNameCudaStreamA(0, "unused");
  nvtxDomainRangePushEx(domain, &event);
  nvtxDomainRangePop(domain);
  return 0;
}
#endif
