# WebAssembly for browsers, through Debian's Emscripten. emcc links. Its Clang compiles directly, with the flags that
# emcc would give it, because starting emcc takes longer than compiling most files.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(EMSCRIPTEN ON)

file(STRINGS /usr/share/emscripten/.emscripten setting REGEX "^CLANG_ADD_VERSION")
string(REGEX MATCH "[0-9]+" llvm "${setting}")
set(CMAKE_C_COMPILER clang-${llvm})
set(CMAKE_CXX_COMPILER clang++-${llvm})
set(CMAKE_C_COMPILER_TARGET wasm32-unknown-emscripten)
set(CMAKE_CXX_COMPILER_TARGET wasm32-unknown-emscripten)
set(CMAKE_AR /usr/bin/llvm-ar-${llvm})
set(CMAKE_RANLIB /usr/bin/llvm-ranlib-${llvm})
set(CMAKE_CXX_LINK_EXECUTABLE "em++ -O2 <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_EXECUTABLE_SUFFIX_CXX .js)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES EMCC_FLAGS)
if(NOT EMCC_FLAGS)
  execute_process(COMMAND emcc --cflags OUTPUT_VARIABLE flags OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "-Xclang -iwithsysroot/include/SDL " "" flags "${flags}") # which is SDL 1
  set(EMCC_FLAGS "${flags}" CACHE INTERNAL "")
endif()
# Every browser that has SIMD has the other two.
set(CMAKE_C_FLAGS_INIT "${EMCC_FLAGS} -msimd128 -mnontrapping-fptoint -msign-ext")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
