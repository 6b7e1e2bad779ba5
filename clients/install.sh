#!/usr/bin/env bash
# install.sh drivers|superset: installs those clients in the cache. The versions are listed in docs/clients.md.
source "$(dirname "$0")/../scripts/lib.sh"

# once NAME INSTALLER ARGUMENT...: calls INSTALLER FOLDER ARGUMENT..., unless the folder was made with the same arguments.
once() {
	local folder=$cache/clients/$1 installer=$2
	shift 2
	[[ -f $folder/installed && $(<"$folder/installed") == "$*" ]] && return
	say "Installing $* in $folder (once)"
	rm -rf "$folder"
	mkdir -p "$folder"
	"$installer" "$folder" "$@" </dev/null >&2
	echo "$*" >"$folder/installed"
}

from_pip() {
	python3 -m venv "$1"
	"$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
}

# from_uv FOLDER DAY PACKAGE...: the day pins all that the packages depend on.
from_uv() {
	once uv from_pip uv==0.13.8
	"$cache/clients/uv/bin/uv" venv --quiet --python python3 "$1"
	"$cache/clients/uv/bin/uv" pip install --quiet --no-cache --python "$1" --exclude-newer "${@:2}"
}

from_npm() {
	need npm "install Node.js 20 or later"
	npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$@"
}

from_maven() {
	need mvn "install Maven and a JDK, 17 or later"
	for artifact in "${@:2}"; do
		mvn --quiet --batch-mode org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
			-Dartifact="$artifact" -DoutputDirectory="$1"
	done
}

# Superset takes most of a minute to set up its own database, so each test starts from a copy of this one.
with_superset_home() {
	from_uv "$@"
	local superset=(env SUPERSET_HOME="$1/home" SUPERSET_SECRET_KEY=unused "$1/bin/superset")
	{
		"${superset[@]}" db upgrade &&
			"${superset[@]}" init &&
			"${superset[@]}" fab create-admin --username admin --password admin \
				--firstname Test --lastname Account --email admin@example.com
	} >"$1/log" 2>&1 || die "Superset could not set itself up; see $1/log"
}

case ${1:-} in
drivers)
	scripts/server.sh mariadb
	scripts/server.sh mysql
	hash mariadb-dump 2>/dev/null || apt_install mariadb-client
	once python from_uv 2026-12-01 mycli==2.30.1 pymysql==1.2.4 sqlalchemy==2.1.9 pandas==3.1.1
	once node from_npm mysql2@3.26.1
	once java from_maven com.mysql:mysql-connector-j:26.10.0 org.mariadb.jdbc:mariadb-java-client:4.0.0
	;;
superset)
	hash chromium-headless-shell 2>/dev/null || apt_install chromium-headless-shell fonts-dejavu-core
	pkg-config --exists libmariadb 2>/dev/null || apt_install libmariadb-dev pkg-config
	# Superset imports cachetools without declaring it.
	once superset with_superset_home 2026-06-01 apache-superset==6.1.0 mysqlclient==2.2.8 cachetools
	once playwright from_npm playwright-core@1.65.2
	;;
*) die "\"${1:-}\" is no set of clients; use drivers or superset" ;;
esac
