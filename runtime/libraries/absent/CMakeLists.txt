# Placeholders for the libraries that every NVIDIA toolkit has and ours lack. Projects name their CMake targets without
# a test, and without these, none of such a project would build. A link that uses one fails with its message.
# Libraries that are installed apart, such as cuDNN and NCCL, are tested for, and so have no placeholder.
#
# They are in nvidia/current, where FindCUDAToolkit looks and a project's own find_library does not.

set(nvJitLink nvJitLink)
set(nvJPEG nvjpeg)
set(NPP nppc nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc npps)

function(cuferry_placeholders folder target)
  set(place ${CUFERRY_PRIVATE_DIR}/${folder})
  set(links ${place}/nvidia/current)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${links}")
  foreach(title ${ARGN} nvJPEG NPP)
    foreach(name IN LISTS ${title})
      # `cuferry check` knows a placeholder by the folder that it is in.
      cuferry_write_file(${place}/absent/${name}.ld
        "ASSERT(0, \"cannot link -l${name}: target ${target} does not have ${title}\");")
      foreach(suffix .so _static.a)
        file(CREATE_LINK ../../absent/${name}.ld "${PROJECT_BINARY_DIR}/${links}/lib${name}${suffix}" SYMBOLIC)
        install(FILES "${PROJECT_BINARY_DIR}/${links}/lib${name}${suffix}" DESTINATION ${links})
      endforeach()
    endforeach()
  endforeach()
endfunction()

cuferry_placeholders(cpu cpu)
cuferry_placeholders(amd amd)
cuferry_placeholders(hip-libraries/lib64 "amd-hipcc or hygon" nvJitLink)
