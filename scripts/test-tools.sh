#!/usr/bin/env bash
# Links what the tests need besides a server into the cache's test-tools: HAProxy, and MariaDB's ed25519 login plugin.
# Those of the system serve, if it has them.
source "$(dirname "$0")/lib.sh"

PATH=$PATH:/usr/sbin:/usr/libexec
tools=$cache/test-tools
mkdir -p "$tools"

if ! haproxy=$(command -v haproxy); then
	haproxy=$cache/haproxy
	apt_unpack haproxy usr/sbin/haproxy "$haproxy"
	if ! "$haproxy" -v >/dev/null 2>&1; then
		missing=()
		for library in $(apt-cache depends haproxy | awk '$1 == "Depends:" && $2 ~ /^lib/ { print $2 }'); do
			[[ $(dpkg-query --show --showformat '${db:Status-Status}' "$library" 2>/dev/null) == installed* ]] || missing+=("$library")
		done
		((${#missing[@]})) || die "$haproxy does not run on this system; remove it and try again"
		apt_install "${missing[@]}"
	fi
fi
ln -sf "$haproxy" "$tools/haproxy"

if hash mariadbd 2>/dev/null; then
	plugin=$(mariadbd --no-defaults --verbose --help 2>/dev/null | awk '$1 == "plugin-dir" { print $2 }')/auth_ed25519.so
	if [[ ! -f $plugin ]]; then
		version=$(dpkg-query --show --showformat '${Version}' mariadb-server-core)
		plugin=$cache/auth_ed25519-${version//[^0-9a-z.]/-}.so
		apt_unpack "mariadb-server=$version" usr/lib/mysql/plugin/auth_ed25519.so "$plugin"
	fi
	ln -sf "$plugin" "$tools/auth_ed25519.so"
fi
