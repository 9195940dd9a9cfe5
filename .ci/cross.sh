# shellcheck shell=bash
# cross_build ARCH TARGET MULTIARCH builds everything in build-ARCH, for that Debian architecture,
# with the cross file of that target. It uses Clang, since Debian 12's cross GCC lacks C23.
# It sets criterion_libraries.
cross_build() {
    local arch=$1 target=$2 multiarch=$3 criterion=$PWD/build-$1-criterion sudo=() package
    ((EUID == 0)) || sudo=(sudo)

    if ! dpkg --print-foreign-architectures | grep -qx "$arch"; then
        "${sudo[@]}" dpkg --add-architecture "$arch"
    fi
    scripts/packages clang-22 "binutils-$target" "libgcc-12-dev-$arch-cross" "libc6-dev-$arch-cross" \
        {libhwloc-dev,libjansson-dev,libxml2-dev,libffi8,libgit2-1.5}:"$arch"

    # Valgrind and Criterion's nanomsg cannot be installed for two architectures, so they are unpacked.
    criterion_libraries=$criterion/usr/lib/$multiarch
    if [[ ! -e $criterion/cross.txt ]]; then
        mkdir -p "$criterion"
        "${sudo[@]}" apt-get update -qq
        (cd "$criterion" && apt-get download -qq {libcriterion-dev,libcriterion3,libnanomsg5,valgrind}:"$arch" 2>&1)
        for package in "$criterion"/*.deb; do
            dpkg -x "$package" "$criterion"
        done
        sed -i "s|^prefix=.*|prefix=$criterion/usr|; /^Requires.private/d" \
            "$criterion_libraries"/pkgconfig/{criterion,valgrind}.pc
        cat >"$criterion/cross.txt" <<END
[built-in options]
pkg_config_path = '$criterion_libraries/pkgconfig'
c_link_args = ['-Wl,-rpath-link,$criterion_libraries']
END
    fi
    [[ -e build-$arch/build.ninja ]] || meson setup "build-$arch" -Dwerror=true -Dtests=enabled \
        --cross-file "cross/$target.txt" --cross-file "$criterion/cross.txt" >/dev/null
    ninja -C "build-$arch"
}
