# What the build needs, from conda-forge, for a machine without root or without Debian's packages.
name: cuferry
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=13
  - cmake>=3.20
  - make
  - clangxx=22
  - clangdev=22
  - llvmdev=22
  - lld=22
  - libboost-headers
  - nlohmann_json
  - xxhash
  - cccl=3.0.1
  - rocm-device-libs=6.4.3
  - openblas
  - eigen
  - bubblewrap
