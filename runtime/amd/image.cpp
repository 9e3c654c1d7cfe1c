// Gives HIP the one code object that fits the GPU, and connects it to managed memory and to its context's services.
#include "runtime/amd/image.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "runtime/amd/bundle.hpp"
#include "runtime/platform/stored_module.hpp"
#include "runtime/platform/support.hpp"

namespace cuferry::runtime {
namespace {

// The first to read code objects of version 5 in full.
constexpr int oldest_hip = 503;
// Before it, HIP takes the hidden argument for the size of dynamic shared memory for a parameter, and reads it from
// ours.
constexpr int first_hip_knowing_dynamic_shared = 601;
constexpr std::size_t hidden_argument_bytes = 264;
constexpr std::uint32_t service_needs = amd::needs_mailbox | amd::needs_heap | amd::needs_device;

struct ManagedVariables {
  std::vector<Variable> variables;
  std::unordered_map<std::string, std::shared_ptr<void>> blocks;
};

struct GpuKernel : Kernel {
  hip::Function function = nullptr;
  std::uint32_t needs = 0;
  std::size_t room_for_dynamic_shared = 0;
};

void start_kernel(hip::Function function, const Geometry& geometry, std::span<const std::byte> parameters,
                  hip::Stream stream) {
  const auto key = [](std::uintptr_t number) { return reinterpret_cast<void*>(number); };
  std::byte nothing{};
  std::size_t size = parameters.size();
  std::vector<std::byte> padded;
  if (hip::runtime().version < first_hip_knowing_dynamic_shared) {
    padded.resize(size + hidden_argument_bytes);
    std::ranges::copy(parameters, padded.begin());
    parameters = padded;
  }
  void* packed[] = {key(1), parameters.empty() ? &nothing : const_cast<std::byte*>(parameters.data()), key(2), &size,
                    key(3)};
  const dim3 grid = geometry.grid, block = geometry.block;
  hip::runtime().launch(function, grid.x, grid.y, grid.z, block.x, block.y, block.z, geometry.shared_bytes, stream,
                        nullptr, packed);
}

std::string why_unfit(const Bundle& bundle, const Gpu& gpu) {
  std::string held;
  for (const auto& [architecture, code] : bundle.code_objects) held += (held.empty() ? "" : ", ") + architecture;
  return "was compiled for " + held + ", and device " + std::to_string(gpu.ordinal()) + " (" + gpu.name() + ") is a " +
         gpu.architecture() + "; compile with -arch=" + gpu.architecture();
}

class GpuImage final : public Image {
 public:
  // It makes the managed variables that `shared` lacks. With null it has its own, and lists them.
  GpuImage(const Bundle& bundle, Gpu& gpu, const std::shared_ptr<ManagedVariables>& shared)
      : gpu_(gpu), description_(bundle.description), managed_(shared ? shared : std::make_shared<ManagedVariables>()) {
    load(bundle.code_objects.at(gpu.architecture()));
    for (const amd::Kernel& kernel : description_.kernels()) kernels_.emplace(description_.name(kernel.name), &kernel);
    for (const amd::Variable& variable : description_.variables()) add_variable(variable);
    if (!shared) variables_.insert(variables_.end(), managed_->variables.begin(), managed_->variables.end());
    if (description_.header().needs & amd::needs_initializer) {
      const hip::Function initializer = function(amd::initializer_kernel);
      gpu_.run_now([&](hip::Stream stream) { start_kernel(initializer, {}, {}, stream); });
    }
  }

  std::vector<std::string> kernel_names() const override {
    std::vector<std::string> names;
    names.reserve(kernels_.size());
    for (const auto& [name, kernel] : kernels_) names.emplace_back(name);
    return names;
  }

  std::shared_ptr<const Kernel> find_kernel(std::string_view name) const override {
    const auto found = kernels_.find(name);
    if (found == kernels_.end()) return nullptr;
    const amd::Kernel& entry = *found->second;
    auto kernel = std::make_shared<GpuKernel>();
    kernel->image = shared_from_this();
    kernel->name = name;
    kernel->function = function(kernel->name.c_str());
    kernel->needs = entry.needs;
    for (const auto [offset, size] : description_.parameters(entry)) kernel->parameters.push_back({offset, size});
    kernel->parameter_bytes = entry.parameter_bytes;
    kernel->architecture = entry.cuda_arch;

    const auto attribute = [&](hip::FunctionAttribute which) {
      int value = 0;
      gpu_.use().get_function_attribute(&value, which, kernel->function);
      return value;
    };
    kernel->local_bytes = attribute(hip::FunctionAttribute::local_bytes);
    kernel->registers = attribute(hip::FunctionAttribute::registers);
    kernel->room_for_dynamic_shared =
        std::max(0, gpu_.attribute(hip::Attribute::shared_per_block) - attribute(hip::FunctionAttribute::shared_bytes));
    const auto resident_blocks = [&gpu = gpu_, function = kernel->function](int threads, std::size_t shared_bytes) {
      int blocks = 0;
      gpu.use().get_occupancy(&blocks, function, threads, shared_bytes);
      return blocks;
    };
    const auto& cluster = entry.cluster_size;
    kernel->bounds = {entry.static_shared_bytes,
                      entry.launch_bound,
                      entry.default_bound != 0,
                      {cluster[0], cluster[1], cluster[2]},
                      resident_blocks};
    return kernel;
  }

  std::vector<Variable> variables() const override { return variables_; }

  Gpu& gpu() const { return gpu_; }

  // A library's module may pass from one context to another.
  void connect(GpuSession& session, std::uint32_t needs) const {
    needs &= service_needs;
    if (!needs) return;
    const std::lock_guard lock(mutex_);
    if (session_.get() == &session && !(needs & ~served_needs_)) return;
    if (session_.get() == &session) needs |= served_needs_;
    const amd::Services services = session.services(needs);
    gpu_.copy_now(global(amd::services_symbol), &services, sizeof services);
    session_ = session.shared_from_this();
    served_needs_ = needs;
  }

  std::span<const amd::Child> children() const {
    std::call_once(children_listed_, [&] {
      std::vector<amd::Child> table;
      for (const amd::Kernel& entry : description_.kernels()) {
        amd::Child& child = table.emplace_back();
        if (!(entry.needs & amd::is_child)) continue;
        // A bound that the program did not set is left to the host, which explains it.
        child.most_threads = entry.default_bound ? UINT32_MAX : entry.launch_bound;
        const auto kernel = std::static_pointer_cast<const GpuKernel>(find_kernel(description_.name(entry.name)));
        child.most_shared_bytes = kernel->room_for_dynamic_shared;
        child.static_shared_bytes = gpu_.attribute(hip::Attribute::shared_per_block) - child.most_shared_bytes;
        for (unsigned i = 0; i < std::size(child.resident_blocks) && i * amd::occupancy_step < entry.launch_bound; ++i)
          child.resident_blocks[i] =
              kernel->bounds.resident_blocks(std::min((i + 1) * amd::occupancy_step, entry.launch_bound), 0);
      }
      void* address = global(amd::children_symbol);
      gpu_.copy_now(address, table.data(), table.size() * sizeof(amd::Child));
      children_ = {static_cast<const amd::Child*>(address), table.size()};
    });
    return children_;
  }

  std::shared_ptr<const Kernel> child_at(const void* address) const {
    const std::size_t index = static_cast<const amd::Child*>(address) - children().data();
    require(index < children().size(), cudaErrorInvalidDeviceFunction);
    return find_kernel(description_.name(description_.kernels()[index].name));
  }

 private:
  void load(std::string_view code_object) {
    const hip::Runtime& hip = gpu_.use();
    if (hip.version < oldest_hip) {
      throw Refusal{cudaErrorInsufficientDriver, "needs ROCm 5.3 or newer, and the HIP runtime is " +
                                                     std::to_string(hip.version / 100) + "." +
                                                     std::to_string(hip.version % 100)};
    }
    // HIP keeps pointers into the code.
    const auto code = std::make_shared<std::string>(code_object);
    hip::Module module = nullptr;
    hip.load_module(&module, code->data());
    module_ = {module, [&gpu = gpu_, code](hip::Module unused) {
                 gpu.when_idle([unused, code](const hip::Runtime& idle) { idle.unload_module.attempt(unused); });
               }};
  }

  hip::Function function(const char* name) const {
    hip::Function found = nullptr;
    gpu_.use().get_function(&found, module_.get(), name);
    return found;
  }

  void* global(const std::string& name) const {
    void* address = nullptr;
    std::size_t size = 0;
    gpu_.use().get_global(&address, &size, module_.get(), name.c_str());
    return address;
  }

  void add_variable(const amd::Variable& variable) {
    const std::string name = description_.name(variable.name);
    if (variable.kind == amd::global_variable || variable.kind == amd::constant_variable) {
      variables_.push_back(
          {name, variable.size ? global(name) : nullptr, variable.size, variable.kind == amd::constant_variable});
      return;
    }
    auto& block = managed_->blocks[name];
    if (!block) {
      block = gpu_.allocate(std::max<std::size_t>(variable.size, 1), Residence::managed);
      std::memset(block.get(), 0, variable.size);
      if (variable.kind == amd::managed_variable && variable.size)
        gpu_.copy_now(block.get(), global(name + amd::initial_value_suffix), variable.size);
      managed_->variables.push_back({name, block.get(), variable.size, false, true});
    }
    void* address = block.get();
    gpu_.copy_now(global(name), static_cast<const void*>(&address), sizeof address);
  }

  Gpu& gpu_;
  ModuleDescription description_;
  std::shared_ptr<ManagedVariables> managed_;
  std::shared_ptr<ihipModule_t> module_;
  std::unordered_map<std::string_view, const amd::Kernel*> kernels_;
  std::vector<Variable> variables_;

  mutable std::once_flag children_listed_;
  mutable std::span<const amd::Child> children_;

  mutable std::mutex mutex_;
  mutable std::shared_ptr<GpuSession> session_;
  mutable std::uint32_t served_needs_ = 0;
};

// Compiles the module's IR if it has no code for that GPU.
std::shared_ptr<GpuImage> image_for(const ImageSource& source, Gpu& gpu,
                                    const std::shared_ptr<ManagedVariables>& shared) try {
  const Bundle bundle(source);
  if (bundle.code_objects.contains(gpu.architecture())) return std::make_shared<GpuImage>(bundle, gpu, shared);
  const std::string reason = bundle.whole.empty() ? "" : why_unfit(bundle, gpu);
  if (bundle.ir.empty()) throw Refusal{cudaErrorNoKernelImageForDevice, reason};
  const std::string compiled = compile_ir(bundle.ir, source, gpu.architecture(), reason);
  const Bundle fresh({compiled.data(), compiled.size(), source.origin});
  expect_intact(fresh.code_objects.contains(gpu.architecture()));
  return std::make_shared<GpuImage>(fresh, gpu, shared);
} catch (const Refusal& refusal) {
  refuse(source, refusal);
}

// The managed variables of one of the program's modules. Their initial values may point into the instance that gave
// them, so that one is kept, and is the first context's on its GPU.
class ManagedImage final : public Image {
 public:
  ManagedImage(ImageSource source, const Bundle& bundle) : source_(std::move(source)) {
    const int count = hip::runtime().device_count;
    int ordinal = bundle.ir.empty() ? count - 1 : 0;
    for (int earlier = count; earlier-- > 0;) {
      if (bundle.code_objects.contains(Gpu::at(earlier).architecture())) ordinal = earlier;
    }
    first_ = image_for(source_, Gpu::at(ordinal), managed_);
  }

  std::shared_ptr<const Kernel> find_kernel(std::string_view) const override { return nullptr; }
  std::vector<std::string> kernel_names() const override { return {}; }
  std::vector<Variable> variables() const override { return managed_->variables; }

  std::shared_ptr<const Image> instance_for(Session& session) const override {
    Gpu& gpu = static_cast<GpuSession&>(session).gpu();
    // Two threads of that context may ask at once.
    const std::lock_guard lock(mutex_);
    if (&gpu == &first_->gpu() && !std::exchange(first_is_taken_, true))
      first_user_ = static_cast<GpuSession&>(session).weak_from_this();
    if (first_user_.lock().get() == &session) return first_;
    return image_for(source_, gpu, managed_);
  }

 private:
  ImageSource source_;
  std::shared_ptr<ManagedVariables> managed_ = std::make_shared<ManagedVariables>();
  std::shared_ptr<GpuImage> first_;

  mutable std::mutex mutex_;
  mutable bool first_is_taken_ = false;
  mutable std::weak_ptr<GpuSession> first_user_;
};

// A program that holds such a kernel is told of no more processors than count here. A module that it loads later may
// still ask for too many.
void check_grid_barrier(const GpuKernel& kernel, const Geometry& geometry, const GpuSession& session) {
  const int processors = session.gpu().cooperative_processors();
  if (!geometry.cooperative || processors >= session.device().processors) return;
  const auto volume = [](dim3 size) { return std::uint64_t{size.x} * size.y * size.z; };
  const std::uint64_t each = kernel.bounds.resident_blocks(volume(geometry.block), geometry.shared_bytes);
  if (volume(geometry.grid) <= processors * each) return;
  fail(cudaErrorCooperativeLaunchTooLarge, "on this GPU, the grid of kernel " + kernel.name + " must fit " +
                                               std::to_string(processors) + " processors, or its barrier may hang");
}

void check_limits(const GpuKernel& kernel, const Geometry& geometry) {
  require(geometry.shared_bytes <= kernel.room_for_dynamic_shared);
  if (std::uint64_t{geometry.grid.x} * geometry.block.x > UINT32_MAX)
    fail(cudaErrorInvalidConfiguration, "a grid on an AMD GPU has fewer than 2^32 threads along x");
  const dim3 cluster = geometry.cluster;
  if ((kernel.needs & amd::needs_own_cluster) && !kernel.bounds.cluster.x && cluster.x * cluster.y * cluster.z > 1) {
    fail(cudaErrorNotSupported,
         "on an AMD GPU, kernel " + kernel.name + " must have its cluster's size in __cluster_dims__");
  }
}

// The parameters of a kernel with needs_launch_kind.
std::vector<std::byte> with_launch_kind(const Launch& launch) {
  const std::uint64_t is_cooperative = launch.geometry.cooperative;
  const std::size_t offset = round_up(launch.parameters.size(), sizeof is_cooperative);
  std::vector<std::byte> parameters = launch.parameters;
  parameters.resize(offset + sizeof is_cooperative);
  std::memcpy(&parameters[offset], &is_cooperative, sizeof is_cooperative);
  return parameters;
}

}  // namespace

std::shared_ptr<const Image> load_gpu_image(const ImageSource& source, const GpuSession* session) {
  if (session) return image_for(source, session->gpu(), nullptr);
  try {
    return std::make_shared<ManagedImage>(source, Bundle(source));
  } catch (const Refusal& refusal) {
    refuse(source, refusal);
  }
}

bool takes_requests(const Kernel& kernel) { return static_cast<const GpuKernel&>(kernel).needs & amd::needs_requests; }

std::span<const amd::Child> children_of(const Kernel& parent) {
  return static_cast<const GpuImage&>(*parent.image).children();
}

std::shared_ptr<const Kernel> child_at(const Kernel& parent, const void* address) {
  return static_cast<const GpuImage&>(*parent.image).child_at(address);
}

void check_launch(const Launch& launch, const GpuSession& session) {
  const auto& kernel = static_cast<const GpuKernel&>(*launch.kernel);
  if (&static_cast<const GpuImage&>(*kernel.image).gpu() != &session.gpu())
    fail(cudaErrorInvalidResourceHandle, "kernel " + kernel.name + " was launched in a stream of another device");
  check_limits(kernel, launch.geometry);
  if (kernel.needs & amd::needs_grid_sync) check_grid_barrier(kernel, launch.geometry, session);
}

void launch_on_gpu(const Launch& launch, GpuSession& session, hip::Stream stream) {
  const auto& kernel = static_cast<const GpuKernel&>(*launch.kernel);
  const auto& image = static_cast<const GpuImage&>(*kernel.image);
  Gpu& gpu = session.gpu();
  check_launch(launch, session);
  image.connect(session, kernel.needs);
  session.apply_stack_limit();
  const hip::Runtime& hip = gpu.use();
  const bool meets = launch.geometry.cooperative || (kernel.needs & amd::needs_grid_sync);
  const auto start = [&] {
    if (kernel.needs & amd::needs_launch_kind)
      return start_kernel(kernel.function, launch.geometry, with_launch_kind(launch), stream);
    start_kernel(kernel.function, launch.geometry, launch.parameters, stream);
  };
  if (!meets) return start();

  // The API layer has seen that all blocks fit at once. They do so in the end unless another such grid holds a part.
  const auto turn = gpu.take_turn();
  if (gpu.last_turn) hip.await_event(stream, gpu.last_turn.get(), 0);
  start();
  gpu.last_turn = gpu.take_event(false);
  hip.record_event(gpu.last_turn.get(), stream);
}

}  // namespace cuferry::runtime
