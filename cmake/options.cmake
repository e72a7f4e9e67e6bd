# How every C file of the project is compiled.

if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  message(FATAL_ERROR "Sinew needs GCC or Clang: its SIMD kernels use their vector extensions.")
endif()

# -O3 makes the engine larger and no faster: its hot loops are already vectorised by hand.
string(REPLACE "-O3" "-O2" CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")

add_library(sinew_options INTERFACE)
target_include_directories(sinew_options INTERFACE "${PROJECT_SOURCE_DIR}/runtime/include" "${PROJECT_SOURCE_DIR}/runtime")
target_compile_definitions(sinew_options INTERFACE _GNU_SOURCE SN_VERSION="${PROJECT_VERSION}")
target_compile_options(sinew_options INTERFACE
  -ffp-contract=off # a fused multiply-add rounds differently, and results must be the same everywhere
  -fno-math-errno   # lets sqrtf be one instruction; changes no result
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wvla -Wundef -Wformat=2
  -Wno-format-nonliteral -Wno-missing-field-initializers
  $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
  $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation> # messages are cut to their buffers on purpose
  $<$<BOOL:${MINGW}>:-Wno-format> # it would check for the printf of Windows, and we use MinGW's own
  $<$<BOOL:${MINGW}>:-Wno-float-conversion> # its isnan and isfinite warn of a branch that they do not take
  $<$<BOOL:${SINEW_WERROR}>:-Werror>)

if(SINEW_ASSERTIONS OR SINEW_SANITIZE)
  target_compile_definitions(sinew_options INTERFACE SN_ASSERTIONS=1)
endif()

if(SINEW_SANITIZE)
  target_compile_options(sinew_options INTERFACE -fsanitize=${SINEW_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_compile_definitions(sinew_options INTERFACE SN_SANITIZED)
  target_link_options(sinew_options INTERFACE -fsanitize=${SINEW_SANITIZE})
  # ASan finds the C++ runtime at start-up or never, and Assimp, which is loaded later, throws exceptions.
  target_link_options(sinew_options INTERFACE "LINKER:--push-state,--no-as-needed,-lstdc++,--pop-state")
endif()

if(EMSCRIPTEN)
  set(SINEW_SIMD_PATHS wasm)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(SINEW_SIMD_PATHS sse2 avx2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(SINEW_SIMD_PATHS neon)
endif()

# Adds sources to a target. One named *.wide.c is compiled as it is for the scalar path, and again for each SIMD path.
# Each path's code lies together, so that the pages of those that do not run are never loaded.
function(sinew_add_sources target)
  set(wide ${ARGN})
  list(FILTER wide INCLUDE REGEX "\\.wide\\.c$")
  list(FILTER ARGN EXCLUDE REGEX "\\.wide\\.c$")
  target_sources(${target} PRIVATE ${ARGN} ${wide})
  foreach(path IN LISTS SINEW_SIMD_PATHS)
    foreach(source IN LISTS wide)
      file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
      string(TOUPPER ${path} macro)
      set(variant "${CMAKE_CURRENT_BINARY_DIR}/wide/${name}.${path}.c")
      file(RELATIVE_PATH from_runtime "${PROJECT_SOURCE_DIR}/runtime" "${source}")
      file(CONFIGURE OUTPUT "${variant}" CONTENT "#define SN_WIDE_${macro}\n#include \"${from_runtime}\"\n")
      target_sources(${target} PRIVATE "${variant}")
      if(path STREQUAL "avx2")
        set_source_files_properties("${variant}" PROPERTIES COMPILE_OPTIONS -mavx2)
      endif()
    endforeach()
  endforeach()
endfunction()
