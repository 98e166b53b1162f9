# bough_instrument(<target> [MODE <mode>] [IGNORE <file>...] [ONLY <file>...])
#
# Builds a program or library as bough-cc would. MODE is as for --bough-mode.
# IGNORE and ONLY name lists of functions and files.
# Whatever links an instrumented library needs no change.
#
# Whoever includes this file sets the global properties BOUGH_RESOURCE_DIR,
# BOUGH_LLVM_FOUND and BOUGH_MODES.

include_guard(GLOBAL)
cmake_policy(VERSION 3.20...3.25)

function(_bough_require_clang target)
  get_property(majors GLOBAL PROPERTY BOUGH_LLVM_FOUND)
  list(GET majors 0 usual)
  foreach(language C CXX)
    set(id "${CMAKE_${language}_COMPILER_ID}")
    set(version "${CMAKE_${language}_COMPILER_VERSION}")
    string(REGEX MATCH "^[0-9]+" major "${version}")
    if(id STREQUAL "Clang" AND major IN_LIST majors)
      continue()
    endif()
    # A compiler that the target has no use for may be any.
    get_target_property(sources ${target} SOURCES)
    list(TRANSFORM sources REPLACE "^.*\\." "")
    foreach(extension IN LISTS CMAKE_${language}_SOURCE_FILE_EXTENSIONS)
      if(id AND (extension IN_LIST sources OR NOT sources))
        list(JOIN majors " or " wanted)
        message(FATAL_ERROR
          "bough_instrument(${target}): the ${language} compiler is ${id} ${version}, "
          "but Bough needs Clang ${wanted}. Configure a fresh build folder with "
          "CC=clang-${usual} CXX=clang++-${usual}")
      endif()
    endforeach()
  endforeach()
endfunction()

function(bough_instrument target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" MODE "IGNORE;ONLY")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: bough_instrument(<target> [MODE <mode>] "
                        "[IGNORE <file>...] [ONLY <file>...])")
  endif()
  if(NOT DEFINED arg_MODE)
    set(arg_MODE contexts)
  endif()
  string(TOLOWER "${arg_MODE}" mode)
  get_property(modes GLOBAL PROPERTY BOUGH_MODES)
  list(FIND modes "${mode}" found)
  if(found EQUAL -1 AND NOT mode STREQUAL "off")
    list(JOIN modes ", " modes)
    message(FATAL_ERROR "bough_instrument(${target}): unknown mode '${arg_MODE}'; "
                        "the modes are ${modes} and off")
  endif()
  if(NOT TARGET ${target})
    message(FATAL_ERROR "bough_instrument(${target}): there is no such target")
  endif()
  get_target_property(aliased ${target} ALIASED_TARGET)
  if(aliased)
    set(target ${aliased})
  endif()
  get_target_property(type ${target} TYPE)
  get_target_property(imported ${target} IMPORTED)
  if(imported OR type MATCHES "^(INTERFACE_LIBRARY|UTILITY)$")
    message(FATAL_ERROR "bough_instrument(${target}): the target compiles nothing; "
                        "instrument those that use it")
  endif()
  if(mode STREQUAL "off")
    return()
  endif()
  _bough_require_clang(${target})

  get_property(resources GLOBAL PROPERTY BOUGH_RESOURCE_DIR)
  set(to_pass "SHELL:-Xclang -mllvm -Xclang")
  # ccache does not read the file. An option that begins with -g tells it that
  # objects hold the path of their checkout.
  set(options "--config=${resources}/compile.cfg" -gcolumn-info
              "${to_pass} -bough-mode=${mode}")
  if(type STREQUAL "EXECUTABLE")
    list(APPEND options "${to_pass} -bough-not-shared")
  endif()
  foreach(kind IGNORE ONLY)
    string(TOLOWER ${kind} option)
    foreach(list IN LISTS arg_${kind})
      get_filename_component(list "${list}" ABSOLUTE)
      if(NOT EXISTS "${list}" OR IS_DIRECTORY "${list}")
        message(FATAL_ERROR "bough_instrument(${target}): cannot read ${list}")
      endif()
      # The hash makes an edit to the list a change of the command line.
      file(MD5 "${list}" hash)
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${list}")
      list(APPEND options "${to_pass} \"-bough-${option}=${list}\"" -DBOUGH_LIST_${hash})
    endforeach()
  endforeach()
  foreach(option IN LISTS options)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${option}>")
  endforeach()
  foreach(language C CXX)
    get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER
      sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/name-system-folders.sh" ${launcher})
  endforeach()

  if(CMAKE_CROSSCOMPILING AND EXISTS "${resources}/${CMAKE_SYSTEM_PROCESSOR}/libbough_rt.so")
    string(APPEND resources "/${CMAKE_SYSTEM_PROCESSOR}")
  endif()
  # As bough.cfg has it, but such that any compiler can do the linking. This is
  # no target, so that a library that passes it on can still be exported.
  string(JOIN " " runtime "-L\"${resources}\"" "-Wl,-rpath,\"${resources}\""
         "-Wl,--push-state,--no-as-needed,-lbough_rt,--pop-state")
  target_link_options(${target} BEFORE PRIVATE LINKER:--build-id)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "${runtime}")
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${runtime}")
  endif()

  if(TARGET bough_toolchain) # Bough is a part of this build.
    add_dependencies(${target} bough_toolchain)
  endif()
endfunction()
