# NAME_fuzz.c is a libFuzzer target, and corpus/NAME/ holds its seeds. `./dev fuzz` runs them under libFuzzer.
# In any other build, mutate.c stands in for it, so that they are tests too.

set(SINEW_FUZZ_SECONDS 60 CACHE STRING "How long libFuzzer runs each target")
add_custom_target(fuzzers)

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.c)
foreach(source IN LISTS sources)
  get_filename_component(target "${source}" NAME_WE)
  string(REGEX REPLACE "_fuzz$" "" name ${target})
  add_executable(${target} "${source}")
  target_link_libraries(${target} PRIVATE sinew_bindings)
  add_dependencies(fuzzers ${target})

  set(seeds "")
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name}")
    set(seeds "${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name}")
  endif()
  if(SINEW_SANITIZE MATCHES fuzzer)
    set(found "${CMAKE_CURRENT_BINARY_DIR}/corpus/${name}")
    file(MAKE_DIRECTORY "${found}")
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    sinew_test(fuzz/${name} ${target} -max_total_time=${SINEW_FUZZ_SECONDS} -timeout=20 "${found}" ${seeds})
  else()
    target_sources(${target} PRIVATE mutate.c)
    sinew_test(fuzz/${name} ${target} ${seeds})
  endif()
endforeach()
