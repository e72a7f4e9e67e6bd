# Links the command for a browser, and leaves the files of its page beside it.

set(library "${PROJECT_SOURCE_DIR}/runtime/platform/web/library.js")
set_property(TARGET sinew_command APPEND PROPERTY LINK_DEPENDS "${library}")
target_link_options(sinew_command PRIVATE -Os --js-library "${library}"
  -sENVIRONMENT=web -sMODULARIZE -sEXPORT_NAME=createSinew -sINVOKE_RUN=0 -sEXPORTED_RUNTIME_METHODS=FS -sWASM_BIGINT
  -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
  -sTOTAL_STACK=8MB # what Linux gives
  -sALLOW_MEMORY_GROWTH -sMEMORY_GROWTH_LINEAR_STEP=8MB
  # The loop is the one that other systems run: Asyncify unwinds it between frames. It follows only direct calls, and
  # so rewrites the loop's callers and leaves the engine at full speed. main() calls its command through a table.
  -sASYNCIFY -sASYNCIFY_IGNORE_INDIRECT -sASYNCIFY_IMPORTS=sn_page_await_frame -sASYNCIFY_ADD=main,run_command)

# Players download all of it, so only the simulation and Lua are compiled for speed.
foreach(part bindings files import model platform recast render)
  target_compile_options(sinew_${part} PRIVATE -Oz)
endforeach()

foreach(file index.html page.js)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/package/web/${file}" "${PROJECT_BINARY_DIR}/${file}" COPYONLY)
endforeach()

set(licences "")
foreach(file IN LISTS SINEW_LICENCES)
  get_filename_component(name "${file}" NAME)
  file(READ "${file}" text)
  string(APPEND licences "==== ${name} ====\n\n${text}\n")
endforeach()
file(WRITE "${PROJECT_BINARY_DIR}/licences.txt" "${licences}")
