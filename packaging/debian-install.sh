#!/bin/sh
# Install those of the named Debian packages that are missing. On other systems, only name them.
set -eu

if ! command -v apt-get >/dev/null; then
    [ "$(uname)" != Linux ] || echo "Not Debian or Ubuntu: see that you have the equivalents of $*" >&2
    exit 0
fi

# Newer releases rename some libraries, and then list the old name under Provides.
present=$(dpkg-query --show --showformat '${db:Status-Status} ${Package} ${Provides}\n' | grep '^installed' | tr -s ' ,' '\n')
missing=$(printf '%s\n' "$@" | grep --invert-match --line-regexp --fixed-strings "$present" | xargs)
[ -n "$missing" ] || exit 0

sudo=
if [ "$(id -u)" != 0 ]; then
    sudo=$(command -v sudo) || { echo "As root, run: apt-get install $missing" >&2; exit 1; }
fi
echo "Installing $missing"
$sudo apt-get -qq update
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends $missing
