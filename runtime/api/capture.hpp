// Stream capture, and the calls that it forbids. A forbidden call also spoils the capture.
#pragma once

#include "runtime/api/stream.hpp"

namespace cuferry::runtime {

// Throws if the stream's capture has been spoilt.
bool is_capturing(const Stream& stream);
void capture(Stream& stream, Operation operation);

// Makes the stream follow the event, when either is part of a capture.
void join_capture(Stream& stream, const Event& event);

void abandon_capture(Stream& stream);
void abandon_captures(const Context& context);

// For calls that a graph would not replay, as far as the capture modes forbid them.
void forbid_during_capture();

void forbid_waiting_for_capture(const Stream& stream);
void forbid_waiting_for_captures(const Context& context);
[[noreturn]] void refuse_captured_event(const Event& event);

// For work in the legacy stream, which would have to follow the blocking streams.
void forbid_joining_captures(const Context& context);

}  // namespace cuferry::runtime
