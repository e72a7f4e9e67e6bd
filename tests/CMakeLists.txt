set(environment "SINEW_SHARED=${SINEW_SHARED_DIR}" "SINEW_SOURCE=${PROJECT_SOURCE_DIR}" "SINEW=${PROJECT_BINARY_DIR}/sinew"
  "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache" PYTHONDONTWRITEBYTECODE=1
  "SINEW_RUNTIMES=${CMAKE_CURRENT_BINARY_DIR}/no_runtimes")

# A test that exits with 77 skipped all it had to do.
function(sinew_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

add_library(sinew_test_support STATIC unit/support/test.c)
target_include_directories(sinew_test_support PUBLIC unit)
target_link_libraries(sinew_test_support PUBLIC sinew_core PkgConfig::CMOCKA)

# unit/LAYER/NAME_test.c is a program linked to that layer, with the folder's other files as helpers.
foreach(layer core collision physics animation model character simulation platform import render bindings)
  file(GLOB tests CONFIGURE_DEPENDS unit/${layer}/*_test.c)
  file(GLOB helpers CONFIGURE_DEPENDS unit/${layer}/*.c)
  list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
  if(NOT TARGET sinew_${layer})
    continue()
  endif()
  set(libraries sinew_${layer} sinew_test_support)
  if(layer STREQUAL "render")
    list(APPEND libraries sinew_platform) # for an OpenGL context
  elseif(layer STREQUAL "platform")
    pkg_check_modules(VORBISENC REQUIRED IMPORTED_TARGET vorbisenc vorbis ogg)
    list(APPEND libraries PkgConfig::VORBISENC)
  endif()
  if(helpers)
    add_library(sinew_${layer}_test_helpers STATIC)
    sinew_add_sources(sinew_${layer}_test_helpers ${helpers})
    target_link_libraries(sinew_${layer}_test_helpers PUBLIC ${libraries})
    set(libraries sinew_${layer}_test_helpers)
  endif()
  foreach(source IN LISTS tests)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE ${libraries})
    sinew_test(unit/${layer}/${name} ${name})
  endforeach()
endforeach()

if(TARGET sinew_command)
  file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" lua/*_test.lua)
  foreach(script IN LISTS scripts)
    sinew_test(${script} sinew_command test "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
    set_tests_properties(${script} PROPERTIES SKIP_REGULAR_EXPRESSION "\n0 passed, 0 failed")
  endforeach()
  file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" e2e/*_test.py)
  foreach(script IN LISTS scripts)
    sinew_test(${script} ${Python3_EXECUTABLE} "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  endforeach()
  sinew_test(golden/hashes ${Python3_EXECUTABLE} "${CMAKE_CURRENT_SOURCE_DIR}/golden/golden.py" check $<TARGET_FILE:sinew_command>)
endif()

# The command again, with the code that other processors and systems use in place of SSE2 and of Linux's own calls.
if(TARGET sinew_command AND NOT SINEW_SANITIZE)
  set(platform "${PROJECT_SOURCE_DIR}/runtime/platform")
  sinew_find_sources(collision "${PROJECT_SOURCE_DIR}/runtime/collision")
  list(FILTER collision EXCLUDE REGEX "\\.wide\\.c$")
  add_executable(sinew_portable "${PROJECT_SOURCE_DIR}/bindings/host/command/main.c" ${collision}
    "${platform}/posix/cpu_timer.c" "${platform}/posix/nameless_file.c" "${platform}/posix/scratch_file.c"
    "${platform}/generic/folder_events.c")
  target_compile_definitions(sinew_portable PRIVATE SN_PORTABLE_LANES)
  set_target_properties(sinew_portable PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # the linters see each file once
  target_link_libraries(sinew_portable PRIVATE sinew_bindings)
  sinew_test(targets/fallbacks_test.py ${CMAKE_COMMAND} -E env SINEW=$<TARGET_FILE:sinew_portable>
    ${Python3_EXECUTABLE} "${CMAKE_CURRENT_SOURCE_DIR}/targets/fallbacks_test.py")
endif()

if(TARGET sinew_bindings)
  add_subdirectory(fuzz)
endif()
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/bench/CMakeLists.txt")
  add_subdirectory(bench)
endif()
