package main

import (
	"fmt"
	"strconv"
	"time"

	"github.com/alecthomas/kong"

	"askproxy/proxy"
	"askproxy/translate"
)

// defaults are the values that the flags' tags refer to.
var defaults = kong.Vars{
	"min_confidence":  fmt.Sprint(translate.DefaultMinConfidence),
	"timeout":         proxy.DefaultTimeout.String(),
	"login_timeout":   proxy.DefaultLoginTimeout.String(),
	"drain_timeout":   proxy.DefaultDrainTimeout.String(),
	"max_connections": strconv.Itoa(proxy.DefaultMaxConnections),
}

// proxyFlags become a proxy.Config.
type proxyFlags struct {
	Backend            string        `group:"Connections" required:"" placeholder:"HOST:PORT" help:"The MySQL or MariaDB server."`
	Listen             string        `group:"Connections" default:"127.0.0.1:3307" help:"Where clients connect."`
	AllowRemoteClients bool          `group:"Connections" help:"Listen beyond loopback although the backend is on loopback, and so takes every client for a local one."`
	MaxConnections     int           `group:"Connections" default:"${max_connections}" help:"Clients connected at once."`
	LoginTimeout       time.Duration `group:"Connections" default:"${login_timeout}" help:"Time allowed for a login."`
	DrainTimeout       time.Duration `group:"Connections" default:"${drain_timeout}" help:"Time allowed, after SIGTERM, for statements and transactions to end."`

	TLSCert    string `group:"TLS" placeholder:"FILE" help:"PEM certificate to show clients, read again when it changes (default: self-signed)."`
	TLSKey     string `group:"TLS" placeholder:"FILE" help:"PEM key of that certificate."`
	BackendCA  string `group:"TLS" placeholder:"FILE" help:"PEM roots to verify the backend with (default: the system's)."`
	BackendTLS string `group:"TLS" default:"verified" enum:"verified,unverified" help:"Whether the backend's certificate is verified or unverified."`

	questionFlags
}

// questionFlags are each connection's first ask_min_confidence and ask_timeout_ms.
type questionFlags struct {
	MinConfidence float64       `group:"Questions" default:"${min_confidence}" help:"Decline answers less sure than this; 0 always answers."`
	Timeout       time.Duration `group:"Questions" default:"${timeout}" help:"Time allowed for translating and answering a question."`
}

// config leaves the checks to proxy.New, but for zeros: that would take them for defaults, and a user means "no limit".
func (f proxyFlags) config() (proxy.Config, error) {
	for flag, zero := range map[string]bool{
		"--max-connections": f.MaxConnections == 0,
		"--login-timeout":   f.LoginTimeout == 0,
		"--drain-timeout":   f.DrainTimeout == 0,
		"--timeout":         f.Timeout == 0,
	} {
		if zero {
			return proxy.Config{}, fmt.Errorf("%s must be more than 0; the limit cannot be turned off", flag)
		}
	}
	return proxy.Config{
		Backend:            f.Backend,
		BackendCA:          f.BackendCA,
		BackendUnverified:  f.BackendTLS == "unverified",
		TLSCert:            f.TLSCert,
		TLSKey:             f.TLSKey,
		AllowRemoteClients: f.AllowRemoteClients,
		MinConfidence:      f.MinConfidence,
		Timeout:            f.Timeout,
		MaxConnections:     f.MaxConnections,
		LoginTimeout:       f.LoginTimeout,
		DrainTimeout:       f.DrainTimeout,
		Version:            version,
	}, nil
}
