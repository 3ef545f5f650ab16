#!/bin/sh
# release.sh TARBALL [REPOSITORY]: installs from the tarball, and from a clone of the repository, each to a fresh
# prefix. With the sources deleted, the installed files alone must play and export the examples and build a C program.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

try_install() {
    prefix=$scratch/$1-prefix
    (cd "$scratch/$1" && ./configure --quiet --prefix="$prefix" && make -s -j"$(nproc)" && make -s install >/dev/null)
    rm -rf "${scratch:?}/$1"
    mkdir "$scratch/elsewhere" && cd "$scratch/elsewhere"

    data=$prefix/share/vobroute
    xvfb-run -a "$prefix/bin/vobroute" play "$data/examples/cards.x3d" --exit-after 1
    "$prefix/bin/vobroute" test "$data/examples"
    xmllint --noout "$data/vobroute.xsd"
    "$prefix/bin/vobroute" export "$data/examples/cards.x3d" -o cards.html
    echo '#VRML V2.0 utf8
        EXTERNPROTO Dolphin [] "protos/Dolphin.wrl" Dolphin {}' >mine.wrl
    "$prefix/bin/vobroute" check --strict mine.wrl

    export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
    cc "$data/examples/two_views.c" -o two_views $(pkg-config --cflags --libs vobroute)
    LD_LIBRARY_PATH=$prefix/lib ./two_views >/dev/null
    cc "$data/examples/two_views.c" -o two_views_static $(pkg-config --cflags vobroute) "$prefix/lib/libvobroute.a" \
        $(pkg-config --libs $(pkg-config --print-requires-private vobroute)) \
        $(sed -n 's/^Libs.private://p' "$PKG_CONFIG_PATH/vobroute.pc")
    ./two_views_static >/dev/null
    nm -g --defined-only "$prefix/lib/libvobroute.a" | awk 'NF == 3 && $3 !~ /^vr_/ { print; found = 1 } END { exit found }'
    readelf -d "$prefix/lib/libvobroute.so" | grep -q 'soname: \[libvobroute\.so\.0\]'
    cd / && rm -rf "$scratch/elsewhere"
    echo "The install from the $1 works."
}

repository=${2:+$(realpath "$2")}
mkdir "$scratch/tarball"
tar -xzf "$1" -C "$scratch/tarball" --strip-components=1
try_install tarball

if [ -n "$repository" ]; then
    git clone -q "file://$repository" "$scratch/clone"
    (cd "$scratch/clone" && autoreconf -fi 2>/dev/null && npm ci --silent --ignore-scripts --omit=dev)
    try_install clone
fi
