// What NVML asks of a back end. Each function throws the nvmlReturn_t of its failure.
#pragma once

#include <array>
#include <cstddef>
#include <string>

namespace cuferry::libraries::nvml {

int count_devices();
std::string name_of(int device);
std::array<unsigned char, 16> uuid_of(int device);
// As in 0000:3B:00.0.
std::string bus_of(int device);
// Linux's list of the processors near the device, as in 0-7,16-23. Empty if all are as near.
std::string processors_near(int device);
// -1 if no device has this address.
int find_by_bus(const char* address);
int clock_in_kilohertz(int device, bool of_memory);
void measure_memory(int device, std::size_t& free, std::size_t& total);

}  // namespace cuferry::libraries::nvml
