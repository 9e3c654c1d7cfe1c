// nvcc: -lnvidia-ml
// NVML counts and names the devices, and refuses what is out of range.
#include <nvml.h>
#include <sched.h>

#include <cstdio>
#include <cstring>

#define CHECK(condition) \
  if (!(condition)) return printf("line %d: %s\n", __LINE__, #condition), 1

// A program that looks this name up has a structure that is 16 bytes shorter.
nvmlReturn_t first_pci_info(nvmlDevice_t, nvmlPciInfo_t*) __asm__("nvmlDeviceGetPciInfo");

int main() {
  unsigned count = 0, index = 9;
  CHECK(nvmlDeviceGetCount(&count) == NVML_ERROR_UNINITIALIZED);
  CHECK(nvmlInit() == NVML_SUCCESS);
  CHECK(nvmlDeviceGetCount(&count) == NVML_SUCCESS && count > 0);

  // CUDA 12 needs a driver of series 525 or later, and NVML's own version ends with the driver's.
  char driver[NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE], library[NVML_SYSTEM_NVML_VERSION_BUFFER_SIZE];
  CHECK(nvmlSystemGetDriverVersion(driver, 2) == NVML_ERROR_INSUFFICIENT_SIZE);
  CHECK(nvmlSystemGetDriverVersion(driver, sizeof driver) == NVML_SUCCESS && atoi(driver) >= 525);
  CHECK(nvmlSystemGetNVMLVersion(library, sizeof library) == NVML_SUCCESS && strstr(library, driver) > library);

  nvmlDevice_t device;
  CHECK(nvmlDeviceGetHandleByIndex(count, &device) == NVML_ERROR_INVALID_ARGUMENT);
  CHECK(nvmlDeviceGetHandleByIndex(0, &device) == NVML_SUCCESS);
  CHECK(nvmlDeviceGetIndex(device, &index) == NVML_SUCCESS && index == 0);

  char name[NVML_DEVICE_NAME_V2_BUFFER_SIZE];
  cudaDeviceProp properties;
  CHECK(cudaGetDeviceProperties(&properties, 0) == cudaSuccess);
  CHECK(nvmlDeviceGetName(device, name, 2) == NVML_ERROR_INSUFFICIENT_SIZE);
  CHECK(nvmlDeviceGetName(device, name, sizeof name) == NVML_SUCCESS);
  CHECK(strncmp(name, properties.name, sizeof name - 1) == 0);

  char address[NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE];
  nvmlDevice_t found;
  unsigned megahertz = 0;
  int kilohertz = 0;
  CHECK(cudaDeviceGetPCIBusId(address, sizeof address, 0) == cudaSuccess);
  CHECK(nvmlDeviceGetHandleByPciBusId(address, &found) == NVML_SUCCESS && found == device);
  CHECK(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, 0) == cudaSuccess);
  CHECK(nvmlDeviceGetMaxClockInfo(device, NVML_CLOCK_MEM, &megahertz) == NVML_SUCCESS && megahertz == kilohertz / 1000u);

  char uuid[NVML_DEVICE_UUID_V2_BUFFER_SIZE], start[16];
  const unsigned char* bytes = (const unsigned char*)properties.uuid.bytes;
  snprintf(start, sizeof start, "GPU-%02x%02x%02x%02x-", bytes[0], bytes[1], bytes[2], bytes[3]);
  CHECK(nvmlDeviceGetUUID(device, uuid, sizeof uuid) == NVML_SUCCESS && strlen(uuid) == 40 && !strncmp(uuid, start, 13));
  CHECK(nvmlDeviceGetHandleByUUID(uuid, &found) == NVML_SUCCESS && found == device);
  uuid[4] = uuid[4] == '0' ? '1' : '0';
  CHECK(nvmlDeviceGetHandleByUUID(uuid, &found) == NVML_ERROR_NOT_FOUND);
  nvmlPciInfo_t pci;
  CHECK(nvmlDeviceGetPciInfo(device, &pci) == NVML_SUCCESS && int(pci.bus) == properties.pciBusID);
  CHECK(nvmlDeviceGetHandleByPciBusId(pci.busId, &found) == NVML_SUCCESS && found == device);
  nvmlPciInfo_t early;
  memset(&early, 1, sizeof early);
  CHECK(first_pci_info(device, &early) == NVML_SUCCESS && early.bus == pci.bus && early.busId[16] == 1);
  CHECK(!strcmp(early.busIdLegacy, pci.busIdLegacy));
  int major = 0, minor = 0;
  CHECK(nvmlDeviceGetCudaComputeCapability(device, &major, &minor) == NVML_SUCCESS && major == properties.major);
  unsigned long processors[16];
  CHECK(nvmlDeviceSetCpuAffinity(device) == NVML_SUCCESS);
  CHECK(nvmlDeviceGetCpuAffinity(device, 16, processors) == NVML_SUCCESS);
  const int processor = sched_getcpu();
  CHECK(processors[processor / 64] >> processor % 64 & 1);

  nvmlMemory_t memory;
  CHECK(nvmlDeviceGetMemoryInfo(device, &memory) == NVML_SUCCESS);
  CHECK(memory.total >= properties.totalGlobalMem && memory.free + memory.used == memory.total);

  CHECK(strcmp(nvmlErrorString(NVML_ERROR_NOT_SUPPORTED), "Not Supported") == 0);
  CHECK(nvmlShutdown() == NVML_SUCCESS);
  CHECK(nvmlShutdown() == NVML_ERROR_UNINITIALIZED);
  puts("PASSED");
}
