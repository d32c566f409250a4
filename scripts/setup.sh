#!/bin/sh
# Installs what is missing, and does nothing when nothing is. Arguments:
#   run       .venv with the run-time dependencies
#   dev       .venv with the tools for tests and checks, and the voice
#   browser   Chromium or Chrome, and Firefox, for the tests of the slides
#   office    LibreOffice Impress, for the tests of PowerPoint files
#   ffmpeg    the ffmpeg program, for the benchmarks' Matplotlib peer
set -eu
cd "$(dirname "$0")/.."

say() { printf 'setup: %s\n' "$*" >&2; }
fail() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }
has_any() {
    for program in "$@"; do
        if has "$program"; then return 0; fi
    done
    return 1
}
quietly() { "$@" >/dev/null 2>&1; }

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif has sudo; then
        sudo "$@"
    else
        fail "this needs root, and there is no sudo. Have it run, then try again: $*"
    fi
}

manager=none
for one in brew dnf apt-get; do
    if has $one; then manager=$one; fi
done

# need WHAT APT DNF BREW: note that something is missing, with its packages under each manager.
missing='' packages=''
need() {
    missing="$missing, $1"
    case $manager in
        apt-get) packages="$packages $2" ;;
        dnf) packages="$packages $3" ;;
        brew) packages="$packages $4" ;;
    esac
}

install_needed() {
    [ -n "$missing" ] || return 0
    [ -n "$packages" ] || fail "missing: ${missing#, }. Found no apt, dnf or Homebrew, so install that yourself."
    say "missing: ${missing#, }. Installing with $manager:$packages"
    case $manager in
        apt-get)
            # One stale source should not stop packages that come from the others.
            as_root apt-get update -qq || say "some package lists did not update."
            as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages
            ;;
        dnf) as_root dnf install -y $packages ;;
        brew) brew install $packages ;;
    esac
    missing='' packages=''
}

is_new_enough() { quietly "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; }

find_python() {
    for python in .venv/bin/python ${PYTHON:-python3 python3.13 python3.12 python3.11}; do
        if is_new_enough "$python"; then return 0; fi
    done
    return 1
}

require_python() {
    if find_python; then return 0; fi
    [ -z "${PYTHON:-}" ] || fail "PYTHON=$PYTHON is not Python 3.11 or newer."
    if has python3; then need "Python 3.11" python3.11 python3.11 python; else need Python python3 python3 python; fi
    install_needed
    find_python || fail "found no Python 3.11 or newer. Install one, then: make demo PYTHON=/path/to/python"
}

# pycairo and manimpango have no wheels for Linux, so pip compiles them.
require_build_tools() {
    name=$("$python" -c 'import sys; print("python%d.%d" % sys.version_info[:2])')
    headers=$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')
    if ! quietly cc --version; then
        [ "$(uname)" != Darwin ] || fail "there is no C compiler. Run: xcode-select --install"
        need "a C compiler" build-essential "gcc gcc-c++" gcc
    fi
    has pkg-config || need pkg-config pkg-config pkgconf-pkg-config pkgconf
    quietly pkg-config --exists cairo || need "Cairo's headers" libcairo2-dev cairo-devel cairo
    quietly pkg-config --exists pangocairo || need "Pango's headers" libpango1.0-dev pango-devel pango
    [ -f "$headers/Python.h" ] || need "Python's headers" "$name-dev" "$name-devel" python
    quietly "$python" -c 'import ensurepip, venv' || need "Python's venv" "$name-venv" "$name-pip" python
    install_needed
}

# install_project STAMP EXTRAS
install_project() {
    require_python
    require_build_tools
    stamp=.venv/$1.stamp
    wanted=$(cat pyproject.toml constraints.txt | cksum)
    # pip's own script stops working when the folder has moved or its Python has gone.
    if ! is_new_enough .venv/bin/python || ! quietly .venv/bin/pip --version; then
        say "making .venv"
        "$("$python" -c 'import sys; print(sys._base_executable)')" -m venv --clear .venv
    elif [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then
        return 0
    fi
    say "installing the project$2 into .venv. The first time takes a few minutes."
    .venv/bin/python -m pip install --quiet --constraint constraints.txt --editable ".$2"
    echo "$wanted" >"$stamp"
}

require_browsers() {
    # Homebrew has disabled its cask for Chromium.
    has_any chromium chromium-browser google-chrome google-chrome-stable \
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" \
        /Applications/Chromium.app/Contents/MacOS/Chromium ||
        need "Chromium or Chrome" chromium chromium "--cask google-chrome"
    apt_firefox=firefox-esr
    if grep -qs ubuntu /etc/os-release; then apt_firefox=firefox; fi
    has_any firefox-esr firefox /Applications/Firefox.app/Contents/MacOS/firefox ||
        need Firefox $apt_firefox firefox "--cask firefox"
    # On Linux, Firefox plays H.264 with FFmpeg's libraries, which its package only recommends.
    case $manager in
        apt-get | dnf) has ffmpeg || need "FFmpeg, for Firefox" ffmpeg ffmpeg-free "" ;;
    esac
    install_needed
}

for part in "$@"; do
    case $part in
        run) install_project run "" ;;
        dev) install_project dev "[dev,voice]" ;;
        browser) require_browsers ;;
        office)
            # On Linux, soffice may be there without Impress.
            has_any loimpress ooimpress /Applications/LibreOffice.app/Contents/MacOS/soffice ||
                need "LibreOffice Impress" libreoffice-impress libreoffice-impress "--cask libreoffice"
            install_needed
            ;;
        ffmpeg)
            has ffmpeg || need "the ffmpeg program" ffmpeg ffmpeg-free ffmpeg
            install_needed
            ffmpeg -v quiet -encoders | grep -q libx264 ||
                say "this ffmpeg lacks libx264, which Matplotlib's MP4 benchmark needs. On Fedora, RPM Fusion has it."
            ;;
        *) fail "there is no part named $part. The parts are run, dev, browser, office and ffmpeg." ;;
    esac
done
