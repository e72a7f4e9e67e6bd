# sinew_fingerprint(TARGET) gives a target "fingerprint.h", in which SN_FINGERPRINT is a hash of the engine's source. Two
# builds with the same one run a game alike, whatever they were built for.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(sinew_fingerprint target)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/fingerprint/fingerprint.h")
    set(patterns runtime/*.c runtime/*.h runtime/*.glsl bindings/*.c bindings/*.h scripts/*.lua)
    list(TRANSFORM patterns PREPEND "${PROJECT_SOURCE_DIR}/")
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
    file(CONFIGURE OUTPUT "${output}.list" CONTENT "${files}")
    add_custom_command(OUTPUT "${output}"
      COMMAND ${CMAKE_COMMAND} "-DOUTPUT=${output}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS ${files} "${output}.list" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      COMMENT "Taking the engine's fingerprint" VERBATIM)
    target_sources(${target} PRIVATE "${output}")
  endfunction()
  return()
endif()

file(READ "${OUTPUT}.list" files)
foreach(file IN LISTS files)
  file(MD5 "${file}" hash)
  string(APPEND hashes ${hash})
endforeach()
string(MD5 hash "${hashes}")
file(WRITE "${OUTPUT}" "#define SN_FINGERPRINT \"${hash}\"\n")
