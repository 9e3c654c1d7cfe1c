// How a library's function gives up: it throws its library's status, which its entry point returns.
#pragma once

#include <exception>

namespace cuferry::libraries {

template <class Status>
struct Refusal : std::exception {
  explicit Refusal(Status status) : status(status) {}
  Status status;
};

template <class Status>
[[noreturn, gnu::noinline]] void refuse(Status status) {
  throw Refusal<Status>(status);
}

template <class Status>
void require(bool condition, Status otherwise) {
  if (!condition) refuse(otherwise);
}

// Runs an entry point's body. Success is 0 in every library, and only allocation throws anything but a Refusal.
template <class Status, class Body>
Status guarded(Status out_of_memory, const Body& body) noexcept {
  try {
    body();
    return Status();
  } catch (const Refusal<Status>& refusal) {
    return refusal.status;
  } catch (const std::exception&) {
    return out_of_memory;
  }
}

}  // namespace cuferry::libraries
