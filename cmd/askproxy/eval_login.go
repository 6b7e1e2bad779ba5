package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/go-sql-driver/mysql"

	"askproxy/proxy"
)

// loginFlags are for a command that logs in to the backend itself.
type loginFlags struct {
	Backend    string `group:"Database" required:"" placeholder:"HOST:PORT" help:"The MySQL or MariaDB server itself, not a proxy."`
	User       string `group:"Database" short:"u" required:"" help:"The account. It needs only SELECT."`
	Password   string `group:"Database" help:"Its password. Prefer the variable, since other users can see flags."`
	Database   string `group:"Database" short:"D" help:"The database of questions that name none."`
	BackendCA  string `group:"Database" placeholder:"FILE" help:"PEM roots to verify the backend with (default: the system's)."`
	BackendTLS string `group:"Database" default:"verified" enum:"verified,unverified,off" help:"TLS to a backend beyond loopback: verified, unverified or off."`
}

func (f loginFlags) login(ctx context.Context) (*sql.DB, error) {
	config, err := f.driverConfig()
	if err != nil {
		return nil, usageError{err}
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector)
	ctx, cancel := context.WithTimeout(ctx, proxy.DefaultLoginTimeout)
	defer cancel()
	if err = db.PingContext(ctx); err == nil {
		return db, nil
	}
	_ = db.Close() // it holds no connection
	hint := "check --backend"
	if _, refused := errors.AsType[*mysql.MySQLError](err); refused {
		hint = "check --user and ASKPROXY_PASSWORD"
	} else if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || errors.Is(err, mysql.ErrNoTLS) {
		hint = "see --backend-ca and --backend-tls"
	}
	return nil, fmt.Errorf("cannot log in to %s: %w; %s", f.Backend, err, hint)
}

func (f loginFlags) driverConfig() (*mysql.Config, error) {
	host, _, err := net.SplitHostPort(f.Backend)
	if err != nil {
		return nil, fmt.Errorf("--backend %q is not host:port, such as 127.0.0.1:3306", f.Backend)
	}
	config := mysql.NewConfig()
	config.Net, config.Addr, config.User, config.Passwd = "tcp", f.Backend, f.User, f.Password
	config.Timeout, config.Logger = proxy.DefaultLoginTimeout, &mysql.NopLogger{} // each fault also comes back as an error
	if f.BackendTLS == "off" {
		return config, nil
	}
	local := f.BackendCA == "" && (host == "localhost" || net.ParseIP(host).IsLoopback())
	config.TLS = &tls.Config{ServerName: host, InsecureSkipVerify: local || f.BackendTLS == "unverified"}
	config.AllowFallbackToPlaintext = local
	if f.BackendCA != "" {
		pem, err := os.ReadFile(f.BackendCA)
		if err != nil {
			return nil, fmt.Errorf("--backend-ca: %w", err)
		}
		if config.TLS.RootCAs = x509.NewCertPool(); !config.TLS.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("--backend-ca: %s holds no PEM certificate", f.BackendCA)
		}
	}
	return config, nil
}
