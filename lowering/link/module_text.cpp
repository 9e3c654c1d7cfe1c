// Programs search PTX for its version, its kernels and its variables, so those are written as NVIDIA's compilers would.
#include "lowering/link/module_text.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Base64.h>

#include "abi/portable_module.hpp"
#include "lowering/kernels.hpp"

namespace cuferry::lowering {
namespace {

void print_entry(llvm::raw_ostream& text, const llvm::Function& kernel) {
  text << "\n.visible .entry " << kernel.getName() << "(";
  for (const auto& [index, parameter] : llvm::enumerate(facts_of(kernel).parameters)) {
    const llvm::Argument& argument = *kernel.getArg(index);
    const std::string name = (kernel.getName() + "_param_" + llvm::Twine(index)).str();
    text << (index ? ",\n" : "\n") << "\t.param ";
    if (argument.hasByValAttr() || parameter.size > sizeof(double)) {
      text << ".align " << parameter.alignment.value() << " .b8 " << name << "[" << parameter.size << "]";
    } else {
      text << (argument.getType()->isFloatingPointTy() ? ".f" : ".u") << 8 * parameter.size << " " << name;
    }
  }
  text << "\n);\n";
}

void print_slot(llvm::raw_ostream& text, llvm::Type* type, const llvm::Function& owner, const llvm::Twine& name) {
  const llvm::DataLayout& layout = owner.getDataLayout();
  const std::uint64_t size = layout.getTypeAllocSize(type);
  if (type->isAggregateType() || size > sizeof(double)) {
    text << ".param .align " << layout.getABITypeAlign(type).value() << " .b8 " << name << "[" << size << "]";
  } else {
    text << ".param .b" << std::max<std::uint64_t>(8 * size, 32) << " " << name;
  }
}

void print_function(llvm::raw_ostream& text, const llvm::Function& function) {
  text << (function.isDeclaration() ? "\n.extern .func " : "\n.visible .func ");
  if (!function.getReturnType()->isVoidTy()) {
    print_slot(text << "(", function.getReturnType(), function, "func_retval0");
    text << ") ";
  }
  text << function.getName() << "(";
  for (const llvm::Argument& argument : function.args()) {
    print_slot(text << (argument.getArgNo() ? ",\n\t" : "\n\t"),
               argument.hasByValAttr() ? argument.getParamByValType() : argument.getType(), function,
               function.getName() + "_param_" + llvm::Twine(argument.getArgNo()));
  }
  text << "\n);\n";
}

// Numba chooses what to link by these, and whether a launch is cooperative.
bool is_needed_from_outside(const llvm::Function& function) {
  return function.isDeclaration() && !function.use_empty() && !function.isIntrinsic() &&
         !function.getName().starts_with("__cuferry_");
}

void print_variable(llvm::raw_ostream& text, const llvm::GlobalVariable& variable) {
  const llvm::DataLayout& layout = variable.getDataLayout();
  text << (variable.getAddressSpace() == constant_space ? ".const" : ".global") << " .align "
       << layout.getPreferredAlign(&variable).value() << " .b8 " << variable.getName() << "["
       << layout.getTypeAllocSize(variable.getValueType()).getFixedValue() << "];\n";
}

llvm::StringRef target_of(llvm::ArrayRef<std::unique_ptr<llvm::Module>> sources) {
  for (const auto& source : sources) {
    for (const llvm::Function& function : *source) {
      if (function.hasFnAttribute("target-cpu")) return function.getFnAttribute("target-cpu").getValueAsString();
    }
  }
  return "sm_75";
}

void print_data(llvm::raw_ostream& text, llvm::StringRef image) {
  constexpr std::size_t line_length = 116;
  const std::string encoded = llvm::encodeBase64(image);
  text << portable::data_start << "\n";
  for (std::size_t at = 0; at < encoded.size(); at += line_length)
    text << portable::data_prefix << encoded.substr(at, line_length) << "\n";
  text << portable::data_end << "\n";
}

}  // namespace

std::string module_text(llvm::StringRef image, llvm::ArrayRef<std::unique_ptr<llvm::Module>> sources) {
  std::string result;
  llvm::raw_string_ostream text(result);
  text << portable::text_heading << portable::text_version << "\n"
       << "// The code is in the data at the end. To change the declarations changes nothing.\n\n"
       << ".version 8.7\n.target " << target_of(sources) << "\n.address_size 64\n\n";
  llvm::StringSet<> printed;
  for (const auto& source : sources) {
    for (const llvm::GlobalVariable& variable : source->globals()) {
      if (variable.isExternallyInitialized() && !variable.isDeclaration() && printed.insert(variable.getName()).second)
        print_variable(text, variable);
    }
    for (const llvm::Function& function : *source) {
      if (function.isDeclaration() || !printed.insert(function.getName()).second) continue;
      if (function.getCallingConv() == llvm::CallingConv::PTX_Kernel) {
        print_entry(text, function);
      } else if (function.hasExternalLinkage()) {
        print_function(text, function);
      }
    }
  }
  for (const auto& source : sources) {
    for (const llvm::Function& function : *source) {
      if (is_needed_from_outside(function) && printed.insert(function.getName()).second) print_function(text, function);
    }
  }
  print_data(text << "\n", image);
  return result;
}

std::string module_text(llvm::StringRef image, const std::string& listing) {
  std::string result;
  llvm::raw_string_ostream text(result);
  text << portable::text_heading << portable::text_version << portable::listing_start
       << portable::listing_checksum(listing) << "\n"
       << listing;
  print_data(text, image);
  return result;
}

}  // namespace cuferry::lowering
