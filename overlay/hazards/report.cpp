#include "overlay/hazards/report.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/raw_ostream.h>

#include "overlay/hazards/places.hpp"

namespace cuferry::overlay {
namespace {

using Kind = lowering::waves::Hazard::Kind;

struct Wording {
  llvm::StringRef evident, possible, partner, remedy;
};

Wording wording_of(Kind kind) {
  switch (kind) {
    case Kind::wait:
      return {"this loop waits for a thread of its own wave, which shares its program counter and so cannot run",
              "this loop never ends if it waits for a thread of its own wave, which shares its program counter",
              "it waits for this write",
              "wait with __syncthreads(), use an atomic, or let one thread of the block take the lock"};
    case Kind::release_in_loop:
      return {"",
              "clang may move this lock's release behind the loop, which then never ends: a wave's threads share a "
              "program counter",
              "the release is here", "declare the variable that ends the loop volatile"};
    case Kind::warp_operations:
      return {
          "lanes of one warp shuffle, vote or synchronise in different branches, and miss each other: they share a "
          "program counter",
          "if lanes of one warp take different branches here, they miss each other: they share a program counter",
          "the other lanes are here", "choose the operand in the branches, and shuffle or vote after them"};
    case Kind::iterations:
      return {
          "lanes of one warp get here in different iterations, and miss each other: they share a program counter",
          "if lanes of one warp get here in different iterations, they miss each other: they share a program counter",
          "", "take it out of the condition, or name only the lanes that take part, with a mask from __ballot_sync"};
    case Kind::barriers:
      break;
  }
  return {
      "threads of one wave reach __syncthreads() in different branches, which fails since they share a program counter",
      "if threads of one wave reach __syncthreads() in different branches, it fails: they share a program counter",
      "the other threads are here", "move the barrier out of the branches"};
}

void note(const llvm::Instruction* where, llvm::StringRef message) {
  const std::vector<std::string> places = where ? users_places(*where) : std::vector<std::string>();
  if (!places.empty()) llvm::errs() << places.front() << ": note: " << message << "\n";
  for (size_t i = 1; i < places.size(); ++i) llvm::errs() << places[i] << ": note: called from here\n";
}

}  // namespace

bool Report::print(const llvm::Instruction& where, llvm::StringRef severity, llvm::StringRef message) {
  const std::vector<std::string> places = users_places(where);
  const std::string place = places.empty() ? source_ : places.front();
  // Templates repeat one fault many times.
  if (!printed_.insert(place + severity.str()).second) return false;
  llvm::errs() << place << ": " << severity << ": " << message;
  if (places.empty()) llvm::errs() << " (in " << llvm::demangle(where.getFunction()->getName()) << ")";
  llvm::errs() << "\n";
  for (size_t i = 1; i < places.size(); ++i) llvm::errs() << places[i] << ": note: called from here\n";
  return true;
}

void Report::add(const lowering::waves::Hazard& hazard) {
  if (is_from_replaced_library(*hazard.cause) || (!hazard.is_evident && !shows_warnings_)) return;
  const Wording wording = wording_of(hazard.kind);
  const std::string message =
      (hazard.is_evident ? wording.evident : wording.possible).str() + "; " + wording.remedy.str();
  if (!print(*hazard.where, hazard.is_evident ? "error" : "warning", message)) return;
  note(hazard.partner, wording.partner);
  if (hazard.cause != hazard.where) note(hazard.cause, "they part here");
  if (hazard.is_evident) add_risk("waits");
}

void Report::add_double(const llvm::Instruction& where) {
  print(where, "error",
        "a kernel keeps data in a double, which has only float's precision on this GPU; use float, or compute it on "
        "the host");
  add_risk("doubles");
}

void Report::add_wide_atomic(const llvm::Instruction& where) {
  if (is_from_replaced_library(where)) return;
  print(where, "error",
        "a kernel uses an atomic of 64 bits, which some of these GPUs ignore or hang in; use 32 bits, or see whether "
        "yours passes `cuferry doctor --full=wide-atomics`");
  add_risk("wide-atomics");
}

void Report::add_risk(llvm::StringRef risk) {
  if (!llvm::is_contained(risks_, risk)) risks_.emplace_back(risk);
}

bool Report::finish() const {
  if (risks_.empty()) return false;
  llvm::errs() << source_ << ": note: to build it all the same, give nvcc --accept-risk=" << llvm::join(risks_, ",")
               << ", or put that in NVCC_APPEND_FLAGS\n";
  return true;
}

}  // namespace cuferry::overlay
