# sinew_embed(TARGET NAME BASE FILES...) compiles files into a target, as the list
# `const sn_embedded_file NAME[]` of "core/embedded.h", with paths relative to BASE.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(sinew_embed target name base)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.c")
    list(SORT ARGN)
    file(CONFIGURE OUTPUT "${output}.list" CONTENT "${ARGN}")
    add_custom_command(OUTPUT "${output}"
      COMMAND ${CMAKE_COMMAND} -DNAME=${name} "-DBASE=${base}" "-DOUTPUT=${output}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS ${ARGN} "${output}.list" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      COMMENT "Embedding ${name}" VERBATIM)
    target_sources(${target} PRIVATE "${output}")
    set_source_files_properties("${output}" PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
  endfunction()
  return()
endif()

file(READ "${OUTPUT}.list" files)
file(WRITE "${OUTPUT}" "#include \"core/embedded.h\"\n\nconst sn_embedded_file ${NAME}[] = {\n")
foreach(file IN LISTS files)
  file(RELATIVE_PATH path "${BASE}" "${file}")
  file(SIZE "${file}" size)
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  file(APPEND "${OUTPUT}" "    {\"${path}\", \"${bytes}\", ${size}},\n")
endforeach()
file(APPEND "${OUTPUT}" "    {0},\n};\n")
