# Finds the libraries and programs that building Bough takes, and names all
# that are missing in one message.

set(lacking)
macro(bough_expect found piece)
  if(NOT ${found})
    list(APPEND lacking "${piece}")
  endif()
endmacro()

find_package(Boost QUIET CONFIG COMPONENTS serialization)
bough_expect(Boost_FOUND "Boost, with its Serialization library")
find_package(CLI11 QUIET)
bough_expect(CLI11_FOUND CLI11)
find_package(fmt QUIET)
bough_expect(fmt_FOUND fmt)
find_package(nlohmann_json QUIET)
bough_expect(nlohmann_json_FOUND "nlohmann's JSON library")
find_package(tsl-robin-map QUIET)
bough_expect(tsl-robin-map_FOUND "Tessil's robin-map")
find_package(ZLIB QUIET)
bough_expect(ZLIB_FOUND zlib)
find_library(BOUGH_ZSTD zstd)
bough_expect(BOUGH_ZSTD zstd)

# The releases of RE2 that need Abseil have a CMake package that says so.
find_package(re2 QUIET CONFIG)
if(re2_FOUND)
  set(BOUGH_RE2 re2::re2)
else()
  find_library(BOUGH_RE2 re2)
endif()
bough_expect(BOUGH_RE2 RE2)

find_program(BOUGH_NPM npm)
if(BOUGH_REPORT)
  find_program(BOUGH_NODE node)
  bough_expect(BOUGH_NODE "Node.js, for `bough report`")
  bough_expect(BOUGH_NPM "npm, for `bough report`")
endif()

# protozero is only headers. Where there is no package of it, npm fetches the
# one that its makers publish.
set(fetched ${PROJECT_BINARY_DIR}/protozero)
find_path(BOUGH_PROTOZERO protozero/pbf_reader.hpp PATHS ${fetched}/package/include)
if(NOT BOUGH_PROTOZERO AND BOUGH_NPM AND NOT lacking)
  file(MAKE_DIRECTORY ${fetched})
  execute_process(COMMAND ${BOUGH_NPM} pack --silent protozero@1.5.1
                  WORKING_DIRECTORY ${fetched} OUTPUT_QUIET)
  set(archive ${fetched}/protozero-1.5.1.tgz)
  if(EXISTS ${archive})
    file(SHA256 ${archive} hash)
  endif()
  if(hash STREQUAL 404c9f4a24c2c4f6adfa182c392d2f963e6fef05d64e6a1bcd3baf494b7296f4)
    file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${fetched})
    set(BOUGH_PROTOZERO ${fetched}/package/include)
  endif()
endif()
if(NOT BOUGH_NPM OR NOT lacking)
  bough_expect(BOUGH_PROTOZERO protozero)
endif()

if(lacking)
  bough_fail_for_lack_of(${lacking})
endif()

find_package(Iconv REQUIRED)
find_package(Threads REQUIRED)
unset(LLVM_DIR CACHE) # The default version may have changed.
find_package(LLVM REQUIRED CONFIG PATHS ${BOUGH_LLVM_PREFIX} NO_DEFAULT_PATH)
add_library(Bough::protozero INTERFACE IMPORTED)
target_include_directories(Bough::protozero INTERFACE ${BOUGH_PROTOZERO})
