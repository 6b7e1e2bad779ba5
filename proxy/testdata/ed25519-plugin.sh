#!/usr/bin/env bash
# Prints a folder that holds the installed MariaDB's ed25519 plugin, for the tests of logins.
# Debian has it only in the package that also starts a service, so that package is unpacked once, and not installed.
source "$(dirname "$0")/../../scripts/lib.sh"
PATH=$PATH:/usr/sbin:/usr/libexec

folder=$(mariadbd --no-defaults --verbose --help 2>/dev/null | awk '$1 == "plugin-dir" { print $2 }')
if [[ ! -f $folder/auth_ed25519.so ]]; then
	version=$(dpkg-query --show --showformat '${Version}' mariadb-server-core)
	folder=$cache/mariadb-plugins-${version//[^0-9a-z.]/-}
	if [[ ! -f $folder/auth_ed25519.so ]]; then
		make_work
		cd "$work"
		apt-get -qq download "mariadb-server=$version" >&2 ||
			die "cannot download mariadb-server $version; run: sudo apt-get update && sudo apt-get install mariadb-server-core"
		dpkg-deb --extract ./*.deb .
		mkdir -p "$folder"
		mv usr/lib/mysql/plugin/auth_ed25519.so "$folder"
	fi
fi
echo "$folder"
