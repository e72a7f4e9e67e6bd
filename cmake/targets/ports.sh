# Builds Sinew for other systems and tests it there, as far as Linux can. ./dev reads this, and runs it from the top of
# the checkout. A port NAME has a function, port_NAME.

PORTS=(linux windows web arm64 macos)

source cmake/targets/runtimes.sh

# run_port_tests NAME COMMAND...: runs tests/targets/NAME_test.py, with that command as its sinew.
run_port_tests() {
    local name=$1 wrapper=$PWD/build-targets/$1/run
    shift
    printf '#!/usr/bin/env bash\nexec %s "$@"\n' "${*@Q}" >"$wrapper"
    chmod +x "$wrapper"
    say "testing $name"
    SINEW=$wrapper SINEW_NATIVE=$PWD/build/sinew SINEW_SOURCE=$PWD SINEW_SHARED=$PWD/../shared PYTHONDONTWRITEBYTECODE=1 \
        XDG_CACHE_HOME=$PWD/build-targets/$name/cache python3 "tests/targets/${name}_test.py"
}

port_linux() {
    install_packages debootstrap
    build_runtimes linux
    fetch_minimal_system "$CACHE/minimal"
    SINEW_MINIMAL_ROOT=$CACHE/minimal run_port_tests linux "$PWD/build/runtimes/linux/sinew"
}

port_windows() {
    install_packages wine wine64
    build_runtimes windows
    # Wine would offer to download .NET and a browser engine.
    WINEPREFIX=$CACHE/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8 \
        run_port_tests windows /usr/lib/wine/wine64 "$PWD/build/runtimes/windows/sinew.exe"
}

port_web() {
    install_packages chromium
    web
    SINEW_DEMOS=$PWD/build/web run_port_tests web "$PWD/build/sinew"
}

# The ordinary build, on Debian's libraries, as `./dev play` makes it on such a machine, which compiles Recast.
port_arm64() {
    local root=$CACHE/arm64
    install_packages g++-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    fetch_root "$root" arm64 "libsdl2-2.0-0 libcjson1 libstb0 libassimp5 libmeshoptimizer2d libfreetype6 libharfbuzz0b libvorbisfile3 libsndfile1" \
        "libsdl2-dev libcjson-dev libstb-dev libassimp-dev libdraco-dev libmeshoptimizer-dev libwebp-dev libfreetype-dev libharfbuzz-dev libsndfile1-dev libvorbis-dev libogg-dev liblua5.4-dev libcglm-dev libxxhash-dev"
    cross_build arm64 -DCMAKE_SYSROOT="$root"
    QEMU_LD_PREFIX=$root run_port_tests arm64 qemu-aarch64 "$PWD/build-targets/arm64/sinew"
}

# stand_in_for PREFIX MODULE HEADERS: a library of macOS that has the names of this system's, and no code.
stand_in_for() {
    local prefix=$1 module=$2 name symbols
    name=$(pkg-config --libs-only-l "$module" | awk '{ print substr($1, 3) }')
    symbols=$(nm -D --defined-only --without-symbol-versions "$(cc -print-file-name="lib$name.so")" | awk '{ print "_" $3 }' | paste -sd,)
    cat >"$prefix/lib/lib$name.tbd" <<END
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos ]
install-name: /opt/homebrew/lib/lib$name.dylib
exports:
  - targets: [ arm64-macos ]
    symbols: [ $symbols ]
...
END
    cat >"$prefix/lib/pkgconfig/$module.pc" <<END
Name: $module
Description: a stand-in
Version: $(pkg-config --modversion "$module")
Cflags: -I$prefix/include -I$3
Libs: -L$prefix/lib -l$name
END
}

port_macos() {
    local prefix=$CACHE/macos zig
    if ! zig=$(command -v zig); then
        command -v micromamba >/dev/null || refuse "compiling for macOS needs zig, or micromamba to get it from conda-forge"
        zig=$CACHE/zig/bin/zig
        [[ -x $zig ]] || micromamba create --yes --quiet --prefix "$CACHE/zig" --channel conda-forge zig
    fi
    install_packages dpkg-dev
    fetch_sources lua5.4 libsdl2
    mkdir -p "$prefix"/{bin,include,lib/pkgconfig}
    printf '#!/bin/sh\nexec "%s" %s "$@"\n' "$zig" 'cc -target aarch64-macos -fno-sanitize=undefined' >"$prefix/bin/cc"
    printf '#!/bin/sh\nexec "%s" %s "$@"\n' "$zig" 'c++ -target aarch64-macos -fno-sanitize=undefined' >"$prefix/bin/c++"
    printf '#!/bin/sh\nexec "%s" %s "$@"\n' "$zig" ar >"$prefix/bin/ar"
    printf '#!/bin/sh\nexec "%s" %s "$@"\n' "$zig" ranlib >"$prefix/bin/ranlib"
    chmod +x "$prefix"/bin/*
    ln -sf /usr/include/{assimp,cglm,cjson,ogg,sndfile.h,vorbis,xxhash.h} "$prefix/include"
    [[ -f $prefix/include/lua5.4-deb-multiarch.h ]] || echo '#define DEB_HOST_MULTIARCH ""' >"$prefix/include/lua5.4-deb-multiarch.h"
    stand_in_for "$prefix" sdl2 "$CACHE/sources/libsdl2/include"
    stand_in_for "$prefix" libcjson /usr/include/cjson
    stand_in_for "$prefix" stb /usr/include/stb
    stand_in_for "$prefix" assimp "$prefix/include"
    stand_in_for "$prefix" freetype2 /usr/include/freetype2
    stand_in_for "$prefix" harfbuzz /usr/include/harfbuzz
    stand_in_for "$prefix" sndfile "$prefix/include"
    stand_in_for "$prefix" vorbisfile "$prefix/include"
    # Each zig brings a newer Clang, with new warnings. A function that macOS lacks is an error all the same.
    cross_build macos -DMACOS_PREFIX="$prefix" -DSINEW_LUA_SOURCE="$CACHE/sources/lua5.4" -DCMAKE_C_FLAGS_RELEASE="-O0 -g0" \
        -DCMAKE_CXX_FLAGS_RELEASE="-O0 -g0" \
        -DSINEW_WERROR=OFF -DSINEW_DECODERS=OFF
    say "Sinew compiles and links for macOS"
}

# check_ports [NAMES]
check_ports() {
    local port ports=("$@")
    (($#)) || ports=("${PORTS[@]}")
    for port in "${ports[@]}"; do
        [[ " ${PORTS[*]} " == *" $port "* ]] || refuse "there is no port \"$port\"; there are: ${PORTS[*]}"
    done
    install_packages "${TEST_PACKAGES[@]}"
    build_command
    for port in "${ports[@]}"; do
        "port_$port"
    done
}
