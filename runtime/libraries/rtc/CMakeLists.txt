# NVRTC, libNVVM and nvJitLink, which ask cuferry's compiler.

cuferry_library_objects(cuferry_nvrtc nvrtc.cpp)
cuferry_library_objects(cuferry_jit_link jit_link.cpp)
cuferry_library_objects(cuferry_nvvm nvvm.cpp)
foreach(platform cpu amd)
  cuferry_library_objects(cuferry_rtc_${platform} own_compiler.cpp)
  target_compile_definitions(cuferry_rtc_${platform} PRIVATE CUFERRY_PLATFORM="${platform}")
  set(compiler cuferry_rtc_${platform} cuferry_runtime_compiler)
  cuferry_library(nvrtc BACKEND ${platform} OBJECTS cuferry_nvrtc ${compiler} ALIASES nvrtc-builtins)
  cuferry_library(nvJitLink BACKEND ${platform} OBJECTS cuferry_jit_link ${compiler})
  cuferry_library(nvvm BACKEND ${platform} OBJECTS cuferry_nvvm ${compiler})
endforeach()
