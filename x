#!/usr/bin/env bash
# Sets Ploy up and runs it, its tests or its benchmarks. Each command installs what it lacks.
#
#   ./x run REQUEST [OPTION...]   one task; with no display, on a private desktop
#   ./x test [FILTER...]          the tests; arguments go to `cargo test`
#   ./x bench [NAME...]           the benchmarks, as one table
#   ./x bundle                    a .deb, or on macOS a signed Ploy.app, in target/bundle
#   ./x setup                     only install what the tests need
set -euo pipefail
# macOS has bash 3.2, where an empty array counts as unset, and BSD tools, which lack long options.

# Debian packages.
BUILD_PACKAGES=(build-essential ca-certificates curl libssl-dev pkg-config)
RUN_PACKAGES=(at-spi2-core bubblewrap chromium dbus)
DESKTOP_PACKAGES=(adwaita-icon-theme fonts-dejavu-core imagemagick mousepad openbox shared-mime-info xvfb)
TEST_PACKAGES=(
    desktop-file-utils
    faketime
    featherpad
    fonts-inter
    galculator
    gir1.2-gtk-3.0
    gir1.2-gtk-4.0
    gir1.2-webkit2-4.1
    git
    gjs
    gnome-calculator
    gnome-shell
    gnome-text-editor
    gsettings-desktop-schemas
    kwin-style-breeze
    kwin-wayland
    libglib2.0-bin
    libreoffice-calc
    libreoffice-gtk3
    libreoffice-l10n-pt
    libreoffice-writer
    man-db
    mutter
    openssl
    procps
    python3-gi
    python3-pyatspi
    python3-uno
    python3-venv
    qtwayland5
    sway
    thunar
    wmctrl
    wtype
    x11-utils
    x11-xkb-utils
    xclip
    xdg-dbus-proxy
    xdg-desktop-portal-gnome
    xdg-desktop-portal-kde
    xdotool
    xfce4-terminal
    xwayland
    zenity
)

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
TARGET=${CARGO_TARGET_DIR:-$ROOT/target}
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}
# Python tools that the tests and the checks use. The test kit looks here too.
PYTHON_TOOLS=$CACHE/ploy-tools/python
NODE_TOOLS=$CACHE/ploy-tools/node
# The peer of the web benchmarks, from npm.
WEB_PEER=agent-browser@0.41.2
# The web tasks that Starter is scored on, from PyPI.
MINIWOB=miniwob==1.1.0
# The accessibility check of the app's pages, likewise.
AXE=axe-core@4.14.1
# The editors that tests type in, and what bundles them for a page.
EDITORS=(tinymce@6.8.6 lexical@0.53.0 @lexical/rich-text@0.53.0 slate@0.147.7 slate-dom@0.147.3 slate-react@0.146.1
    react@18.3.1 react-dom@18.3.1 codemirror@5.65.21 esbuild@0.28.2)

say() {
    echo "x: $*" >&2
}

die() {
    say "$@"
    exit 1
}

is_mac() {
    [[ $OSTYPE == darwin* ]]
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        die "this needs root, and there is no sudo. As root, run: $*"
    fi
}

need_packages() {
    local package missing=()
    is_mac && return
    if ! command -v apt-get >/dev/null; then
        say "this is not Debian, so see to the counterparts of these packages: $*"
        return
    fi
    for package; do
        [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing with apt: ${missing[*]}"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes -o DPkg::Lock::Timeout=300)
    # One stale source fails the update, and need not hold the packages.
    as_root "${apt[@]}" update >&2 || say "apt could not update every source"
    as_root "${apt[@]}" install --no-install-recommends "${missing[@]}" >&2
}

need_rust() {
    local wanted found
    wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$ROOT/Cargo.toml")
    if is_mac && ! xcode-select --print-path &>/dev/null; then
        die "Apple's compiler is missing. Run 'xcode-select --install', and then this again."
    fi
    command -v rustup >/dev/null || PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
    found=$(rustc --version 2>/dev/null | cut -d ' ' -f 2) || true
    if printf '%s\n' "$wanted" "$found" | sort -V -C; then
        return
    fi
    if ! command -v rustup >/dev/null; then
        say "installing Rust $wanted with rustup, in ${CARGO_HOME:-$HOME/.cargo}"
        curl --proto '=https' --fail --silent --show-error --location https://sh.rustup.rs |
            sh -s -- -y --no-modify-path --profile minimal --default-toolchain "$wanted" >&2 ||
            die "Rust was not installed. Install version $wanted or later (https://rustup.rs), and run this again."
    elif ! rustup run "$wanted" rustc --version &>/dev/null; then
        say "installing Rust $wanted with rustup, beside the versions that you have"
        rustup toolchain install --no-self-update --profile minimal "$wanted" >&2
    fi
    PATH=$(dirname "$(rustup which --toolchain "$wanted" cargo)"):$PATH
    export RUSTUP_TOOLCHAIN=$wanted
}

need_python_tools() {
    local requirements=$1 installed
    installed=$PYTHON_TOOLS/installed-$(cksum <"$requirements" | cut -d ' ' -f 1)
    [[ -e $installed ]] && return
    say "installing with pip, in $PYTHON_TOOLS: $(grep -v '^#' "$requirements" | xargs)"
    [[ -x $PYTHON_TOOLS/bin/pip ]] || python3 -m venv --clear "$PYTHON_TOOLS"
    "$PYTHON_TOOLS/bin/pip" install --quiet --disable-pip-version-check --requirement "$requirements" >&2
    touch "$installed"
}

# Only its pages are used, so its dependencies are left out.
need_miniwob() {
    [[ -d $CACHE/ploy-tools/miniwob/miniwob ]] && return
    say "installing with pip, in $CACHE/ploy-tools/miniwob: $MINIWOB"
    "$PYTHON_TOOLS/bin/pip" install --quiet --disable-pip-version-check --no-deps --target "$CACHE/ploy-tools/miniwob" "$MINIWOB" >&2
}

need_node_tool() {
    PATH=$NODE_TOOLS/node_modules/.bin:$PATH
    local mark
    mark=$NODE_TOOLS/installed-$1
    (($# == 1)) || mark+=-$(cksum <<<"$*" | cut -d' ' -f1)
    [[ -e $mark ]] && return
    command -v npm >/dev/null || need_packages npm
    say "installing with npm, in $NODE_TOOLS: $*"
    npm install --prefix "$NODE_TOOLS" --ignore-scripts --no-audit --no-fund --loglevel error "$@" >&2
    touch "$mark"
}

need_test_tools() {
    need_packages "${BUILD_PACKAGES[@]}" "${RUN_PACKAGES[@]}" "${DESKTOP_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
    need_rust
    is_mac && return
    need_python_tools "$ROOT/tests/requirements.txt"
    need_node_tool "$AXE"
    need_node_tool "${EDITORS[@]}"
}

# Pictures of the screen need a bridge in Swift, which builds only with Xcode's SDK for macOS 26.
mac_features() {
    local sdk
    sdk=$(xcodebuild -version &>/dev/null && xcrun --sdk macosx --show-sdk-version) || sdk=0
    if ((${sdk%%.*} < 26)); then
        say "Xcode 26 or later is missing, so this Ploy will take no pictures of the screen"
        echo --no-default-features
    fi
}

# Runs a command of Cargo's that builds, with the features that this machine can build.
cargo_for_here() {
    local command=$1 features=
    shift
    if is_mac; then
        features=$(mac_features)
        export MACOSX_DEPLOYMENT_TARGET=14.0
    fi
    (cd "$ROOT" && cargo "$command" --locked ${features:+"$features"} "$@")
}

has_display() {
    is_mac || [[ ${DISPLAY-} || ${WAYLAND_DISPLAY-} ]]
}

has_text_editor() {
    local entry
    for entry in /usr/share/applications/*.desktop; do
        grep -qs '^Categories=.*TextEditor' "$entry" && ! grep -q '^Terminal=true' "$entry" && return
    done
    return 1
}

# The desktop has a home folder of its own, so Ploy is told where the person's journal and models are.
run_on_private_desktop() {
    local screenshot approvals=(--approvals autonomous) argument
    for argument; do
        [[ $argument == --approvals || $argument == --approvals=* ]] && approvals=()
    done
    screenshot=$TARGET/screenshots/$(date +%Y-%m-%d-%H%M%S).png
    mkdir -p "${screenshot%/*}"
    export PLOY_HOME=${PLOY_HOME:-${XDG_DATA_HOME:-$HOME/.local/share}/ploy}
    export PLOY_CACHE=${PLOY_CACHE:-$CACHE/ploy} HF_HOME=${HF_HOME:-$CACHE/huggingface}
    say "there is no display, so this runs on a private desktop"
    exec "$ROOT/tests/private-desktop" "$ROOT/x" --and-photograph "$screenshot" \
        "$TARGET/release/ploy" run "${approvals[@]}" "$@"
}

and_photograph() {
    local screenshot=$1 status=0
    shift
    "$@" || status=$?
    if ((status != 2)) && import -window root "$screenshot"; then
        # With --json, standard output is for events alone.
        if [[ " $* " == *" --json "* ]]; then say "screenshot: $screenshot"; else echo "Screenshot: $screenshot"; fi
    fi
    return "$status"
}

run() {
    local packages=("${BUILD_PACKAGES[@]}" "${RUN_PACKAGES[@]}")
    (($#)) || usage 2 >&2
    if ! has_display; then
        packages+=("${DESKTOP_PACKAGES[@]}")
    elif ! has_text_editor; then
        packages+=(mousepad)
    fi
    need_packages "${packages[@]}"
    need_rust
    cargo_for_here build --release
    has_display || run_on_private_desktop "$@"
    exec "$TARGET/release/ploy" run "$@"
}

# A Mac has no private desktop for the end-to-end tests. The self-test uses the real one, after asking.
run_mac_tests() {
    need_rust
    cargo_for_here build
    "$TARGET/debug/ploy" models pull starter
    cargo_for_here test --workspace --exclude ploy --exclude ploy-atspi --exclude ploy-linux --exclude ploy-x11 --exclude ploy-chromium --no-fail-fast "$@"
    (($#)) || "$TARGET/debug/ploy" doctor --self-test
}

# The ids of the living processes whose hard limit on file locks is this number.
tagged() {
    grep -lsE "^Max file locks +[^ ]+ +$1 " /proc/[0-9]*/limits | sed 's/limits$/cmdline/' | xargs -r grep -ls . | cut -d/ -f3 || true
}

# Runs a command, and fails if a process that it started is still there 20 s later. That process is ended.
# They are known by a limit that children inherit and Linux ignores, since Chromium writes over its environment.
leaving_nothing() {
    local tag=$((2000000000 + $$)) status=0 deadline left
    (ulimit -x "$tag" && exec "$@") || status=$?
    deadline=$((SECONDS + 20))
    while left=$(tagged "$tag") && [[ $left ]] && ((SECONDS < deadline)); do
        sleep 0.2
    done
    [[ $left ]] || return "$status"
    say "these processes were left behind, and are now ended:"
    ps -o pid=,args= -p "${left//$'\n'/,}" | cut -c 1-200 >&2 || true
    xargs kill -KILL <<<"$left" || true
    return 1
}

# The model is fetched here, so that the tests themselves reach nothing but this machine.
run_tests() {
    if is_mac; then
        run_mac_tests "$@"
        return
    fi
    need_test_tools
    cd "$ROOT"
    cargo test --workspace --locked --no-run
    "$TARGET/debug/ploy" models pull starter
    leaving_nothing cargo test --workspace --locked --no-fail-fast "$@"
}

# Compiling llama.cpp takes minutes, so it is left out unless one of its benchmarks is named, or none is.
need_llama_cpp() {
    local name
    for name in "${@:-llama_cpp}"; do
        [[ "llama_cpp_q8 llama_cpp_q4 llama_cpp_task" == *"$name"* ]] || continue
        PYTHON_TOOLS=$CACHE/ploy-tools/llama_cpp CMAKE_ARGS="-DGGML_NATIVE=ON -DLLAVA_BUILD=OFF" \
            PIP_NO_BINARY=llama-cpp-python need_python_tools "$ROOT/tests/bench/llama_cpp/requirements.txt"
    done
}

run_benchmarks() {
    is_mac && die "the benchmarks need Linux, for its private desktops"
    need_test_tools
    need_packages ripgrep
    need_llama_cpp "$@"
    need_node_tool "$WEB_PEER"
    need_miniwob
    "$ROOT/tests/bench/web_apps/install" "$CACHE/ploy-tools/web_apps"
    cd "$ROOT"
    cargo bench --locked --bench bench --no-run
    "$TARGET/release/ploy" models pull starter >&2
    cargo bench --quiet --locked --bench bench -- "$@"
}

bundle() {
    local packer=deb
    if is_mac; then
        packer=app
    elif ! command -v dpkg-deb >/dev/null; then
        die "a .deb is made on Debian or a derivative. Here, use: cargo install --locked --path '$ROOT'"
    fi
    need_packages "${BUILD_PACKAGES[@]}"
    need_rust
    cargo_for_here build --release
    "$ROOT/ui/package/$packer.sh" "$TARGET/release/ploy" "$TARGET/bundle"
}

usage() {
    sed -n '2,/^set /s/^# \{0,1\}//p' "$ROOT/x"
    exit "$1"
}

main() {
    case ${1-} in
        run) run "${@:2}" ;;
        test) run_tests "${@:2}" ;;
        bench) run_benchmarks "${@:2}" ;;
        bundle) bundle ;;
        setup) need_test_tools ;;
        --and-photograph) and_photograph "${@:2}" ;;
        help | --help | -h) usage 0 ;;
        *) usage 2 >&2 ;;
    esac
}

# .ci/run reads this file for its functions.
if [[ ${BASH_SOURCE[0]} == "$0" ]]; then
    main "$@"
fi
