# Builds the runtimes that `sinew pack --target` copies. ./dev reads this, and runs it from the top of the checkout.
#
# A target NAME has a toolchain file, NAME.cmake, and a function, runtime_NAME, which leaves its files in
# build/runtimes/NAME/. The libraries take longest and seldom change, so they are kept outside the checkout.

RUNTIMES=(linux windows web)
CACHE=${SINEW_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/sinew-build}
LIBRARY_SOURCES=(lua5.4 libsdl2 cjson freetype harfbuzz libogg libvorbis assimp recastnavigation)

source cmake/targets/debian.sh

# note_toolchain TARGET PARENT: keeps a copy of the toolchain file as PARENT/TARGET.cmake. CMake takes compilers and flags
# from it only once, so when it changes, the build in PARENT/TARGET/ starts again.
note_toolchain() {
    cmp -s "cmake/targets/$1.cmake" "$2/$1.cmake" && return
    rm -rf "${2:?}/$1"
    install -D -m 644 "cmake/targets/$1.cmake" "$2/$1.cmake"
}

# build_libraries TARGET
build_libraries() {
    local target=$1
    install_packages dpkg-dev
    fetch_sources "${LIBRARY_SOURCES[@]}"
    note_toolchain "$target" "$CACHE"
    # A copy that changes only where the recipe does, so that every checkout can share one build.
    mkdir -p "$CACHE/recipe"
    cmake -E copy_if_different cmake/targets/libraries/* "$CACHE/recipe"
    if [[ ! -f $CACHE/$target/build.ninja ]]; then
        say "configuring the libraries for $target, once, in $CACHE"
        cmake -S "$CACHE/recipe" -B "$CACHE/$target" -G Ninja --log-level=WARNING -Wno-dev \
            --toolchain "$CACHE/$target.cmake" -DCMAKE_BUILD_TYPE=MinSizeRel -DSOURCES="$CACHE/sources" >/dev/null
    fi
    say "building the libraries for $target"
    cmake --build "$CACHE/$target" -j "$JOBS"
}

# cross_build TARGET [OPTIONS]: leaves the command in build-targets/TARGET/.
cross_build() {
    local target=$1
    shift
    install_packages dpkg-dev
    fetch_sources recastnavigation
    say "building Sinew for $target"
    note_toolchain "$target" build-targets
    configure "build-targets/$target" --toolchain "$PWD/cmake/targets/$target.cmake" -DSINEW_TESTS=OFF -DSINEW_INSTALL=OFF \
        -DSINEW_RECAST_SOURCE="$CACHE/sources/recastnavigation" "$@"
    cmake --build "build-targets/$target" -j "$JOBS" --target sinew_command
}

# build_runtime TARGET FILES
build_runtime() {
    local target=$1 file
    shift
    build_libraries "$target"
    cross_build "$target" -DSINEW_LIBRARIES="$CACHE/$target" -DSINEW_LUA_SOURCE="$CACHE/sources/lua5.4"
    mkdir -p "build/runtimes/$target"
    for file in "$@"; do
        cp --remove-destination "build-targets/$target/$file" "build/runtimes/$target/"
        say "left build/runtimes/$target/$file"
    done
}

runtime_linux() {
    build_runtime linux sinew
}

runtime_windows() {
    install_packages gcc-mingw-w64-x86-64-posix g++-mingw-w64-x86-64-posix libz-mingw-w64-dev libutfcpp-dev dpkg-dev
    fetch_sources draco meshoptimizer libwebp libsndfile flac opus mpg123
    build_runtime windows sinew.exe
    cp "$CACHE"/windows/{sndfile.dll,sndfile-licences.txt} build/runtimes/windows/
}

runtime_web() {
    install_packages emscripten
    # Debian's Emscripten runs scripts that need Debian's modules, whichever Node.js it finds.
    NODE_PATH=/usr/share/nodejs build_runtime web sinew.wasm sinew.js page.js index.html licences.txt
}

# build_runtimes [TARGETS]
build_runtimes() {
    local target targets=("$@")
    (($#)) || targets=("${RUNTIMES[@]}")
    for target in "${targets[@]}"; do
        [[ " ${RUNTIMES[*]} " == *" $target "* ]] || refuse "there is no runtime \"$target\"; there are: ${RUNTIMES[*]}"
    done
    command -v apt-get >/dev/null || refuse "runtimes are built from Debian's source packages, so this needs Debian"
    install_packages "${BUILD_PACKAGES[@]}"
    for target in "${targets[@]}"; do
        "runtime_$target"
    done
}
