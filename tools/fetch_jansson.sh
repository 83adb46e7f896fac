#!/bin/sh
# Usage: fetch_jansson.sh DIR
#
# Unpacks Debian's source of jansson into DIR, unless it is there. Debian has no build of it for
# Windows. The source comes from where apt finds the binary package, and apt's settings stay as they
# are.
set -eu

target=$1
[ ! -d "$target" ] || exit 0

work=$target.partial
rm -rf "$work"
mkdir -p "$work/lists/partial" "$work/source"
work=$(cd "$work" && pwd)
trap 'rm -rf "$work"' EXIT

private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" "$@"
}

fetch() {
    # A line is "libjansson-dev | VERSION | ADDRESS SUITE/COMPONENT ARCHITECTURE Packages".
    apt-cache madison libjansson-dev |
        sed -n 's,^.*| \([^ ]*\) \([^ ]*\)/\([^ ]*\) [^ ]* Packages$,deb-src \1 \2 \3,p' |
        sort -u >"$work/sources.list" &&
        private_apt update &&
        (cd "$work" && private_apt source --download-only jansson) &&
        tar -xf "$work"/jansson_*.orig.tar.* -C "$work/source" --strip-components=1
}

echo "Fetching jansson's source into $target"
if ! fetch >"$work/log" 2>&1; then
    cat "$work/log" >&2
    echo "error: apt does not offer jansson's source. Unpack it, and set JANSSON_SOURCE." >&2
    exit 1
fi
mv "$work/source" "$target"
