# Fetches Debian's source packages, and its packages for other processors, without changing the system.
# apt runs on a private configuration, which names the repositories that the system gets its C library from.

repositories() {
    apt-get indextargets --format '$(ORIGIN) $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' |
        awk '$1 == "Debian" || $1 == "Ubuntu" { print $2, $3, $4 }' | sort -u
}

# private_apt FOLDER ARCHITECTURE ARGS
private_apt() {
    local folder=$1 architecture=$2
    shift 2
    apt-get -qq -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State="$folder" -o Dir::State::Status="$folder/status" -o Dir::Cache="$folder" \
        -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" -o APT::Sandbox::User="$(id -un)" "$@"
}

# start_private_apt FOLDER ARCHITECTURE deb|deb-src
start_private_apt() {
    [[ -n $(repositories) ]] || as_root apt-get update -qq
    mkdir -p "$1/lists/partial" "$1/archives/partial"
    touch "$1/status"
    # Of two with the same version, apt takes the first: the main archive, which keeps files longer than security's.
    repositories | LC_ALL=C sort -r | sed "s/^/$3 /" >"$1/sources.list"
    private_apt "$1" "$2" update --error-on=any
}

# fetch_sources PACKAGES: leaves each one, with Debian's patches, in $CACHE/sources/PACKAGE.
fetch_sources() {
    local package apt=$CACHE/apt/sources architecture is_started=
    architecture=$(dpkg --print-architecture)
    for package in "$@"; do
        [[ ! -d $CACHE/sources/$package ]] || continue
        say "fetching the source of $package"
        [[ $is_started ]] || start_private_apt "$apt" "$architecture" deb-src
        is_started=yes
        rm -rf "$apt/unpacked"
        mkdir -p "$apt/unpacked" "$CACHE/sources"
        (cd "$apt/unpacked" && private_apt "$apt" "$architecture" source --only-source "$package" >/dev/null)
        mv "$apt"/unpacked/*/ "$CACHE/sources/$package"
        rm -rf "$apt/unpacked"
    done
}

# fetch_root FOLDER ARCHITECTURE "LIBRARIES" "HEADERS": unpacks packages for another processor. The first come with all
# that they need to run, and the second alone.
fetch_root() {
    local root=$1 architecture=$2 apt=$CACHE/apt/$2 libraries headers file
    read -ra libraries <<<"$3"
    read -ra headers <<<"$4"
    [[ ! -f $root/packages || $(<"$root/packages") != "$3 $4" ]] || return 0
    say "fetching Debian's packages for $architecture"
    rm -rf "$apt" "$root" "$root.partial"
    start_private_apt "$apt" "$architecture" deb
    private_apt "$apt" "$architecture" install --download-only --no-install-recommends -y "${libraries[@]}"
    (cd "$apt/archives" && private_apt "$apt" "$architecture" download "${headers[@]}")
    for file in "$apt"/archives/*.deb; do
        dpkg-deb --extract "$file" "$root.partial"
    done
    find "$root.partial" -lname '/*' | while read -r file; do
        ln -sfnr "$root.partial$(readlink "$file")" "$file"
    done
    sed -i '/^Requires.private/d' "$root.partial"/usr/lib/*/pkgconfig/*.pc # their headers are not here
    echo "$3 $4" >"$root.partial/packages"
    mv "$root.partial" "$root"
    rm -rf "$apt"
}

# fetch_minimal_system FOLDER: the least that Debian installs.
fetch_minimal_system() {
    [[ ! -d $1 ]] || return 0
    say "installing a minimal Debian in $1"
    local release
    release=$(source /etc/os-release && echo "$VERSION_CODENAME")
    as_root rm -rf "$1.partial"
    as_root debootstrap --variant=minbase "$release" "$1.partial" \
        "$(repositories | awk -v release="$release" '$2 == release && !found++ { print $1 }')" >/dev/null
    mv "$1.partial" "$1"
}
