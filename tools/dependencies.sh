#!/bin/sh
# Usage: dependencies.sh check|install GROUP...
#
# `check` names what the groups lack. `install` fetches it: from conda-forge into $DEPS where there
# is micromamba, and the rest with apt. The Makefile runs this script and sets its environment.
set -eu

# One row per dependency: group, conda-forge package or "-" if it has none, Debian package, and a
# command that succeeds where a new enough version is installed.
# Meson comes from Debian, since that of conda-forge brings a Python that hides the installed one.
table() {
    cat <<'END'
build    spirv-headers             spirv-headers            has_spirv_headers
build    jansson                   libjansson-dev           compiles jansson.h json_object
build    xxhash                    libxxhash-dev            compiles xxhash.h XXH3_128bits
build    zlib                      zlib1g-dev               compiles zlib.h uncompress2
shaders  glslang                   glslang-tools            prints vulkan1.4 glslangValidator --help
shaders  spirv-tools               spirv-tools              prints vulkan1.4 spirv-val --help
verify   libvulkan-headers         libvulkan-dev            compiles vulkan/vulkan.h VK_API_VERSION_1_3
verify   libvulkan-loader          libvulkan-dev            links vulkan
verify   libpng                    libpng-dev               compiles png.h png_image_write_to_file
driver   mesa-lavapipe             mesa-vulkan-drivers      has_lavapipe
driver   vulkan-validation-layers  vulkan-validationlayers  has_validation_layer
test     check                     check                    compiles check.h srunner_create
test     pkg-config                pkg-config               pkg-config --version
test     python                    python3                  has_python
test     jsonschema                python3-jsonschema       has_jsonschema
cross    -                         spirv-cross              prints --msl spirv-cross --help
mingw    -                         gcc-mingw-w64-x86-64-win32  x86_64-w64-mingw32-gcc --version
mingw    -                         libz-mingw-w64-dev       has_mingw_zlib
wine     -                         wine                     wine --version
systems  cmake                     cmake                    cmake --version
systems  ninja                     ninja-build              ninja --version
systems  -                         meson                    meson --version
systems  -                         g++                      has_cxx
systems  git                       git                      git --version
browser  -                         chromium                 chromium --version
fuzz     -                         clang                    clang --version
fuzz     -                         libclang-rt-dev          has_libfuzzer
fuzz     -                         llvm                     llvm-cov --version
radv     -                         mesa-vulkan-drivers      has_radv
bench    python                    python3                  has_python
bench    spirv-tools               spirv-tools              has_optimizer_library
bench    zstd                      zstd                     zstd --version
bench    -                         time                     env time --format=%M true
scaling  valgrind                  valgrind                 valgrind --version
engines  nodejs                    npm                      npm --version
lint     clang-format              clang-format             clang-format --version
lint     clang-tools               clang-tidy               clang-tidy --version
lint     ruff                      ruff                     ruff --version
lint     mypy                      mypy                     mypy --version
lint     nodejs                    npm                      npm --version
END
}

# compiles HEADER SYMBOL
compiles() {
    printf '#include <%s>\nint main(void) { (void)%s; }\n' "$1" "$2" |
        $CC $PROBE_FLAGS -fsyntax-only -x c -
}

# links LIBRARY
links() {
    echo 'int main(void) { return 0; }' | $CC $PROBE_FLAGS -o /dev/null -x c - "-l$1"
}

# prints TEXT COMMAND...
prints() {
    text=$1
    shift
    "$@" 2>&1 | grep -qF -e "$text"
}

has_spirv_headers() {
    grep -q OpEmitMeshTasksEXT "$SPIRV_HEADERS/spirv/unified1/spirv.core.grammar.json"
}

has_mingw_zlib() {
    echo '#include <zlib.h>' | x86_64-w64-mingw32-gcc -fsyntax-only -x c -
}

has_libfuzzer() {
    echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' |
        clang -fsanitize=fuzzer,address -o /dev/null -x c -
}

has_lavapipe() {
    grep -q '"api_version": "1\.[4-9]' "$LAVAPIPE"
}

has_radv() {
    [ -f "$RADV" ]
}

has_validation_layer() {
    [ -f "$VALIDATION_LAYER" ]
}

has_cxx() {
    $CXX --version
}

has_python() {
    $PYTHON -c 'import sys; sys.exit(sys.version_info < (3, 10))'
}

has_jsonschema() {
    $PYTHON -c 'from jsonschema import Draft7Validator'
}

has_optimizer_library() {
    printf '#include <spirv-tools/optimizer.hpp>\nauto env = SPV_ENV_VULKAN_1_4;\n' |
        $CXX $PROBE_FLAGS -std=c++17 -fsyntax-only -x c++ -
}

install_with_micromamba() {
    [ -n "$conda" ] || return 0
    command -v micromamba >/dev/null || return 1
    # This makes the folder an environment. `create` would refuse one that `make windows` has used.
    mkdir -p "$DEPS/conda-meta"
    echo "Fetching into $DEPS:" $conda
    micromamba install --quiet --yes --prefix "$DEPS" --override-channels -c conda-forge $conda
}

# A stable Debian's versions can be older than the probes ask for. They are used all the same.
install_with_apt() {
    [ $# -gt 0 ] || return 0
    command -v apt-get >/dev/null || return 1
    absent=
    for package; do
        prints 'ok installed' dpkg-query -W -f '${Status}' "$package" || absent="$absent $package"
    done
    [ -n "$absent" ] || return 0
    if [ "$(id -u)" = 0 ]; then sudo=; else sudo=sudo; fi
    echo "Installing with apt:$absent"
    $sudo apt-get update -qq && $sudo apt-get install -qq --yes --no-install-recommends $absent
}

action=$1
shift
missing=$(table | while read -r group conda debian probe; do
    case " $* " in
    *" $group "*) $probe </dev/null >/dev/null 2>&1 || echo "$conda $debian" ;;
    esac
done | sort -u)
[ -n "$missing" ] || exit 0
conda=$(echo "$missing" | awk '$1 != "-" { print $1 }')
debian=$(echo "$missing" | awk '{ print $2 }' | sort -u)
debian_only=$(echo "$missing" | awk '$1 == "-" { print $2 }')

if [ "$action" = install ]; then
    if install_with_micromamba; then
        conda= debian=$debian_only
    fi
    if install_with_apt $debian; then
        exit 0
    fi
fi
{
    echo "error: some dependencies are missing or too old. Install them with:"
    echo "    apt-get install" $debian
    if [ -n "$conda" ]; then
        echo "or, for all that conda-forge has:"
        echo "    micromamba create -p $DEPS -c conda-forge" $conda
    fi
    [ "$action" = install ] || echo "'make demo' and 'make test' do this for you."
} >&2
exit 1
