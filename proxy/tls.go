package proxy

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"
)

// tlsSettings holds the TLS of both legs.
type tlsSettings struct {
	clients *tls.Config
	// backend leaves verifying to verifyBackend. A handshake broken off would count against the proxy's host.
	backend    *tls.Config
	roots      func() *x509.CertPool // nil when there is no --backend-ca
	unverified bool
}

func newTLSSettings(config Config) (*tlsSettings, error) {
	host, _, _ := net.SplitHostPort(config.Backend)
	t := &tlsSettings{
		clients:    &tls.Config{SessionTicketsDisabled: true},
		backend:    &tls.Config{ServerName: host, InsecureSkipVerify: true},
		unverified: config.BackendUnverified,
	}
	var err error
	if config.BackendCA != "" {
		load := func() (*x509.CertPool, error) { return loadRoots(config.BackendCA) }
		if t.roots, err = reloading(config.Logger, load, config.BackendCA); err != nil {
			return nil, fmt.Errorf("--backend-ca: %w", err)
		}
	}
	if config.TLSCert == "" {
		certificate, err := selfSigned()
		t.clients.Certificates = []tls.Certificate{certificate}
		return t, err
	}
	load := func() (*tls.Certificate, error) {
		certificate, err := tls.LoadX509KeyPair(config.TLSCert, config.TLSKey)
		return &certificate, err
	}
	current, err := reloading(config.Logger, load, config.TLSCert, config.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	t.clients.GetCertificate = func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return current(), nil }
	return t, nil
}

// verifyBackend trusts a backend on loopback unless --backend-ca is given.
func (t *tlsSettings) verifyBackend(state tls.ConnectionState, isLocal bool) error {
	if t.unverified || isLocal && t.roots == nil {
		return nil
	}
	options := x509.VerifyOptions{DNSName: t.backend.ServerName, Intermediates: x509.NewCertPool()}
	if t.roots != nil {
		options.Roots = t.roots()
	}
	for _, certificate := range state.PeerCertificates[1:] {
		options.Intermediates.AddCert(certificate)
	}
	_, err := state.PeerCertificates[0].Verify(options)
	return err
}

// reloading returns a function that gives what load last gave, after loading again if a file has changed.
// A failure keeps the old value, since a certificate and its key are seldom replaced in the same instant.
func reloading[T any](logger *slog.Logger, load func() (T, error), paths ...string) (func() T, error) {
	var mu sync.Mutex
	seen := stamp(paths)
	value, err := load()
	return func() T {
		mu.Lock()
		defer mu.Unlock()
		if now := stamp(paths); now != seen {
			seen = now
			if fresh, err := load(); err != nil {
				logger.Warn("keeping the old certificate", "file", paths[0], "error", err)
			} else {
				value = fresh
			}
		}
		return value
	}, err
}

// stamp is the files' content, because their times and sizes can survive a change.
func stamp(paths []string) (all string) {
	for _, path := range paths {
		content, _ := os.ReadFile(path) // load reports the error
		all += string(content)
	}
	return all
}

func loadRoots(path string) (*x509.CertPool, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(content) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return roots, nil
}

func selfSigned() (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "askproxy"},
		DNSNames:    []string{"localhost"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
		NotBefore:   time.Now().Add(-24 * time.Hour),
		NotAfter:    time.Now().AddDate(10, 0, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}
