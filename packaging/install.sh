#!/bin/sh
# Usage: install.sh install|uninstall
#
# The Makefile runs this script and sets its environment. No installed file names PREFIX, so the
# tree can be moved.
set -eu
umask 022

action=$1
prefix=${PREFIX-/usr/local}
lib=${LIBDIR:-lib}

# Some shells leave the tilde of PREFIX=~/.local alone.
case $prefix in "~" | "~"/*) prefix=$HOME${prefix#"~"} ;; esac
case /$lib/ in *//* | */./* | */../* | *[!A-Za-z0-9_./-]*)
    echo "error: LIBDIR is a plain path under PREFIX, such as lib64, not \"$lib\"" >&2
    exit 2
    ;;
esac
root=${DESTDIR-}$prefix

# Outside /usr, a program that links the shared library must be told where it is.
if [ "$prefix" = /usr ]; then rpath=; else rpath=' -Wl,-rpath,${libdir}'; fi

# vacate PATH: removes the file. Succeeds, with its folder made, if a new one is to take its place.
vacate() {
    rm -f "$root/$1" || exit
    [ "$action" = install ] || return 1
    mkdir -p "$(dirname "$root/$1")" || exit
}

# copy MODE FOLDER FILE...
copy() {
    mode=$1 folder=$2
    shift 2
    for file; do
        if vacate "$folder/${file##*/}"; then install -m "$mode" "$file" "$root/$folder"; fi
    done
}

# fill FOLDER TEMPLATE
fill() {
    path=$1/$(basename "$2" .in)
    vacate "$path" || return 0
    sed -e "s|@VERSION@|$VERSION|" -e "s|@LIBDIR@|$lib|" -e "s|@SHARED@|$SHARED|" \
        -e "s|@RPATH@|$rpath|" -e "s|@UP@|$(echo "$1" | sed 's|[^/][^/]*|..|g')|" "$2" >"$root/$path"
}

copy 755 bin "$BUILD/installable/spvlto" "$BUILD/spvlto-opt"
copy 755 lib/spvlto $BUNDLED
if [ "$action" = uninstall ] || [ -f "$BUILD/installable/spvlto-verify" ]; then
    copy 755 bin "$BUILD/installable/spvlto-verify"
    copy 755 lib/spvlto $BUNDLED_FOR_VERIFY
fi

copy 644 include include/spvlto.h include/spvlto_facts.h
copy 644 "$lib" "$BUILD/libspvlto.a"
copy 755 "$lib" "$BUILD/$SHARED"
if vacate "$lib/$SHARED_LINK"; then ln -s "$SHARED" "$root/$lib/$SHARED_LINK"; fi

fill "$lib/pkgconfig" packaging/spvlto.pc.in
fill "$lib/cmake/spvlto" packaging/cmake/spvlto-config.cmake.in
fill "$lib/cmake/spvlto" packaging/cmake/spvlto-config-version.cmake.in
copy 644 "$lib/cmake/spvlto" packaging/cmake/spvlto-pipelines.cmake
copy 644 "$lib/cmake/spvlto" packaging/cmake/spvlto-outputs.cmake

copy 644 share/spvlto schemas/*.json
copy 644 share/man/man1 docs/spvlto.1 docs/spvlto-opt.1
copy 644 share/doc/spvlto LICENSE

if [ "$action" = uninstall ]; then
    # What was bundled depends on what DEPS held then.
    rm -f "$root"/lib/spvlto/lib*
    for folder in lib/spvlto "$lib/cmake/spvlto" share/spvlto share/doc/spvlto; do
        rmdir "$root/$folder" 2>/dev/null || true
    done
fi
