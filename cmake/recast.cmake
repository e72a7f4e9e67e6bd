# The target sinew_recast: Recast and Detour, from the system or else compiled from SINEW_RECAST_SOURCE.

enable_language(CXX)
set(CMAKE_CXX_STANDARD 14)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

if(SINEW_RECAST_SOURCE)
  file(GLOB sources "${SINEW_RECAST_SOURCE}/Recast/Source/*.cpp" "${SINEW_RECAST_SOURCE}/Detour/Source/*.cpp")
  add_library(sinew_recast STATIC ${sources} "${CMAKE_CURRENT_LIST_DIR}/recast_sort.cpp")
  set_target_properties(sinew_recast PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_include_directories(sinew_recast SYSTEM PUBLIC
    "${SINEW_RECAST_SOURCE}/Recast/Include" "${SINEW_RECAST_SOURCE}/Detour/Include")
  # So that paths are those of Debian's x86-64 build on every target: no fused multiply-add, and a stable sort.
  target_compile_options(sinew_recast PRIVATE -w -ffp-contract=off -fno-math-errno -fno-exceptions -fno-threadsafe-statics
    "SHELL:-include \"${CMAKE_CURRENT_LIST_DIR}/recast_sort.h\"")
  if(SINEW_LIBRARIES AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(sinew_recast INTERFACE -static-libstdc++ -static-libgcc)
  endif()
else()
  find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
  find_library(RECAST_LIBRARY Recast REQUIRED)
  find_library(DETOUR_LIBRARY Detour REQUIRED)
  add_library(sinew_recast INTERFACE)
  target_include_directories(sinew_recast SYSTEM INTERFACE ${RECAST_INCLUDE_DIR})
  target_link_libraries(sinew_recast INTERFACE ${RECAST_LIBRARY} ${DETOUR_LIBRARY})
endif()
