#!/usr/bin/env bash
# Packs a built `ploy` as a Debian package in a folder, and prints the package's path.
#
#   ui/package/deb.sh PROGRAM FOLDER
set -euo pipefail
umask 022

# What Ploy starts or talks to. Its libraries are read from the program.
DEPENDS="at-spi2-core, bubblewrap, ca-certificates, default-dbus-session-bus | dbus-session-bus, xdg-utils, \
chromium | chromium-browser | google-chrome-stable | brave-browser | microsoft-edge-stable"

program=$1 folder=$2
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/ploy
share=$root/usr/share

# Writes standard input to a file of the package.
put() {
    mkdir -p "${1%/*}"
    cat >"$1"
}

install -D --strip "$program" "$root/usr/bin/ploy"
version=$("$program" --version | cut -d ' ' -f 2)
put "$share/applications/ploy.desktop" <"$here/ploy.desktop"
put "$share/icons/hicolor/scalable/apps/ploy.svg" <"$here/../app/pages/icon.svg"
put "$share/doc/ploy/copyright" <"$here/../../LICENSE"
for page in "$here"/../../docs/*; do
    put "$share/doc/ploy/${page##*/}" <"$page"
done
sed "s/@VERSION@/$version/" "$here/ploy.1" | gzip -9n | put "$share/man/man1/ploy.1.gz"
export PLOY_LANG=en
"$program" completions bash | put "$share/bash-completion/completions/ploy"
"$program" completions zsh | put "$share/zsh/vendor-completions/_ploy"
"$program" completions fish | put "$share/fish/vendor_completions.d/ploy.fish"

# dpkg-shlibdeps works only in what looks like a source package.
mkdir "$root/DEBIAN"
touch "$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps -O debian/ploy/usr/bin/ploy)
architecture=$(dpkg --print-architecture)
(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
cat >"$root/DEBIAN/control" <<CONTROL
Package: ploy
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-Ploy} <${DEBEMAIL:-ploy@localhost}>
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: ${libraries#shlibs:Depends=}, $DEPENDS
Section: utils
Priority: optional
Description: local assistant that operates your apps and researches the web
 From a request in Portuguese or English, Ploy operates desktop apps through
 the accessibility tree, or researches the web and answers with sources. Its
 models run on this computer, and are downloaded on first use.
CONTROL

package=$folder/ploy_${version}_$architecture.deb
mkdir -p "$folder"
dpkg-deb --root-owner-group --build "$root" "$package" >/dev/null
echo "$package"
