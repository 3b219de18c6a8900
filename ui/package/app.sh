#!/usr/bin/env bash
# Packs a built `ploy` as a signed Ploy.app in a folder, and prints the app's path.
#
#   ui/package/app.sh PROGRAM FOLDER
#
# PLOY_SIGN_IDENTITY names a certificate in the keychain. Without one, this is a development build.
set -euo pipefail

program=$1 app=$2/Ploy.app
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
version=$("$program" --version | cut -d ' ' -f 2)

# macOS ties a permission to a bundle id and a signature. An ad-hoc signature is new at each build, so
# under the release's id it would spoil the release's permissions.
if [[ ${PLOY_SIGN_IDENTITY-} ]]; then
    id=local.ploy.Ploy
    signing=(--sign "$PLOY_SIGN_IDENTITY" --options runtime --timestamp)
else
    id=local.ploy.Ploy.dev
    signing=(--sign -)
    echo "PLOY_SIGN_IDENTITY is not set, so this is a development build: $id, signed ad hoc." >&2
fi

rm -rf "$app"
mkdir -p "$app/Contents/MacOS" "$app/Contents/Resources"
cp "$program" "$app/Contents/MacOS/ploy"
# The compiler is told not to strip: see Cargo.toml.
strip "$app/Contents/MacOS/ploy"
cp "$here/Ploy.icns" "$here/../../LICENSE" "$app/Contents/Resources/"
sed -e "s/@ID@/$id/" -e "s/@VERSION@/$version/" "$here/Info.plist" >"$app/Contents/Info.plist"
# codesign refuses files that carry the Finder's attributes.
xattr -cr "$app"
codesign --force "${signing[@]}" "$app" >&2
codesign --verify --strict "$app" >&2
echo "$app"
