# All that Bough takes to build, for any Linux and without root:
#
#   micromamba create -f environment.yml && micromamba activate bough
name: bough
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ccache
  - clangxx=21
  - cli11<2.5 # Later releases lay the help out in another way than the tests read.
  - cmake>=3.25
  - fmt
  - libboost-devel
  - lld=21
  - llvmdev=21
  - ninja
  - nlohmann_json
  - nodejs
  - re2
  - tsl_robin_map
  - zlib
  - zstd
  # What the tests take besides.
  - autoconf
  - benchmark
  - compiler-rt=21
  - gcc
  - git
  - gmock
  - graphviz
  - gtest
  - gxx
  - libseccomp
  - lit
  - llvm-openmp
  - make
  - numpy
  - pandas
  - pybind11
  - pytest
  - python
  - rapidcheck
  - valgrind
