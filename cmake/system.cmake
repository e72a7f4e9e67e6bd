# What differs from one operating system to the next.
#
# In runtime/core/ and runtime/platform/, a folder named for a system holds the code for it. Of two files with one name,
# a build takes the one whose folder comes first in SINEW_SYSTEM_FOLDERS.

set(SINEW_ALL_SYSTEM_FOLDERS linux macos windows web posix generic)

if(WIN32)
  set(SINEW_SYSTEM_FOLDERS windows generic)
elseif(EMSCRIPTEN)
  set(SINEW_SYSTEM_FOLDERS web posix generic)
elseif(APPLE)
  set(SINEW_SYSTEM_FOLDERS macos posix generic)
else()
  set(SINEW_SYSTEM_FOLDERS linux posix generic)
endif()

# Sets `result` to the C files below `folder` that this system uses.
function(sinew_find_sources result folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.c")
  foreach(system IN LISTS SINEW_ALL_SYSTEM_FOLDERS)
    file(GLOB ${system}_sources "${folder}/${system}/*.c")
    list(REMOVE_ITEM sources "" ${${system}_sources})
  endforeach()
  set(taken "")
  foreach(system IN LISTS SINEW_SYSTEM_FOLDERS)
    foreach(source IN LISTS ${system}_sources)
      get_filename_component(name "${source}" NAME)
      if(NOT name IN_LIST taken)
        list(APPEND taken ${name})
        list(APPEND sources "${source}")
      endif()
    endforeach()
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

if(EMSCRIPTEN)
  # What Clang 14 vectorises by itself for WebAssembly changes the simulation's results.
  add_compile_options(-fno-vectorize -fno-slp-vectorize)
endif()

if(WIN32)
  enable_language(RC)
  # MinGW's own printf and strtod round as glibc's do, where those of Windows do not.
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1 _FILE_OFFSET_BITS=64 _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN)
  # GCC cannot align the stack to 32 bytes on Windows, and yet spills AVX registers as if it had (its bug 54412).
  add_compile_options($<$<COMPILE_LANG_AND_ID:C,GNU>:-Wa,-muse-unaligned-vector-move>)
  add_link_options(-static LINKER:--stack,8388608) # the stack that Linux gives
endif()
