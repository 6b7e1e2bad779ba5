#!/usr/bin/env bash
# server.sh [mariadb|mysql]: makes sure that internal/dbserver will find a server of that kind, or of any, and its shell.
source "$(dirname "$0")/lib.sh"

mysql="mysql-8.4.2"
PATH=$cache/$mysql/bin:$PATH:/usr/sbin:/usr/libexec

has_mariadb() { hash mariadbd mariadb-install-db mariadb 2>/dev/null; }
has_mysql() { hash mysqld mysql 2>/dev/null && [[ $(mysqld --no-defaults --version) != *MariaDB* ]]; }

case ${1:-} in
# The core packages hold the programs alone: no service is set up or started.
"") has_mariadb || has_mysql || apt_install mariadb-server-core mariadb-client-core ;;
mariadb) has_mariadb || apt_install mariadb-server-core mariadb-client-core ;;
mysql) has_mysql || conda_install $mysql mysqld mysql-server=8.4.2 mysql-client=8.4.2 ;;
*) die "\"$1\" is no kind of server; use mariadb or mysql" ;;
esac
