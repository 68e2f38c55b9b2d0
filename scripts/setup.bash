# Sourced by the other scripts: installing what is missing, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=$(nproc)

# Debian's and Ubuntu's names.
build_packages=(gcc g++ cmake ninja-build pkg-config libjemalloc-dev libhwloc-dev libbenchmark-dev
    libinih-dev libcsv-dev libjansson-dev libexpat1-dev libpng-dev libjs-chart.js)

say() {
    echo "${0##*/}: $*" >&2
}

# Installs those of the packages that are missing. Without apt it can only name them.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "there is no apt here; if the build fails, install your system's equivalents of: $*"
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "there is no sudo here; as root, run: apt-get install ${missing[*]}"
            exit 2
        fi
        as_root=(sudo)
    fi
    say "installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    # One unreachable source need not stop an install from the others.
    "${as_root[@]}" apt-get update -qq >&2 || say "going on with the package lists at hand"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# configure FOLDER [CMAKE_FLAG...]
configure() {
    local folder=$1 generator=()
    shift
    # A folder that is already configured keeps its generator.
    if [[ ! -f $folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        generator=(-G Ninja)
    fi
    cmake -S "$root" -B "$folder" "${generator[@]}" -DCMAKE_BUILD_TYPE=Release "$@" >/dev/null
}

# Leaves the programs in build/. Standard output is kept free for their results.
build_release() {
    install_packages "${build_packages[@]}" "$@"
    say "building in $root/build"
    configure "$root/build"
    local log=$root/build/build.log
    cmake --build "$root/build" --parallel "$jobs" >"$log" 2>&1 || {
        cat "$log" >&2
        exit 1
    }
}
