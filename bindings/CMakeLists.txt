file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/host/command/(main|library_maths)\\.c$")

# Everything but main() and what replaces parts of the C library, so that tests and benchmarks can link it too.
add_library(sinew_bindings STATIC ${sources})
target_include_directories(sinew_bindings PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(sinew_bindings PUBLIC sinew_render sinew_import sinew_platform sinew_lua)

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/scripts/*")
file(GLOB_RECURSE demos CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/demos/*")
if(EMSCRIPTEN) # these are for `sinew new`
  list(FILTER scripts EXCLUDE REGEX "/scripts/(editor|template|types)/")
endif()
sinew_embed(sinew_bindings sn_embedded_scripts "${PROJECT_SOURCE_DIR}/scripts" ${scripts})
sinew_embed(sinew_bindings sn_embedded_demos "${PROJECT_SOURCE_DIR}/demos" ${demos})

include("${PROJECT_SOURCE_DIR}/cmake/licences.cmake")
if(NOT EMSCRIPTEN) # a page has them in a file, which its players need not download
  set(embedded_licences ${SINEW_LICENCES})
endif()
sinew_embed(sinew_bindings sn_embedded_licences "${SINEW_LICENCE_FOLDER}" ${embedded_licences})

include("${PROJECT_SOURCE_DIR}/cmake/fingerprint.cmake")
sinew_fingerprint(sinew_bindings)
set_property(SOURCE host/command/packed_program.c PROPERTY INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}/fingerprint")

file(RELATIVE_PATH installed_runtimes "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBEXECDIR}/sinew")
set_property(SOURCE host/command/runtimes.c PROPERTY COMPILE_DEFINITIONS
  SN_INSTALLED_RUNTIMES="${installed_runtimes}" SN_IS_RUNTIME=$<BOOL:${SINEW_LIBRARIES}>)

add_executable(sinew_command host/command/main.c host/command/library_maths.c)
target_link_libraries(sinew_command PRIVATE sinew_bindings)
set_target_properties(sinew_command PROPERTIES OUTPUT_NAME sinew RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(WIN32)
  add_library(sinew_manifest OBJECT "${PROJECT_SOURCE_DIR}/cmake/package/windows/sinew.rc")
  target_link_libraries(sinew_command PRIVATE sinew_manifest)
endif()
if(EMSCRIPTEN)
  include("${PROJECT_SOURCE_DIR}/cmake/web.cmake")
endif()
