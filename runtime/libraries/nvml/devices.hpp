// What NVML asks of a back end. Each function throws the nvmlReturn_t of its failure.
#pragma once

#include <cstddef>
#include <string>

namespace cuferry::libraries::nvml {

int count_devices();
std::string name_of(int device);
// -1 if no device has this address.
int find_by_bus(const char* address);
int clock_in_kilohertz(int device, bool of_memory);
void measure_memory(int device, std::size_t& free, std::size_t& total);

}  // namespace cuferry::libraries::nvml
