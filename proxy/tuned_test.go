package proxy

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"askproxy/internal/dbserver"
)

// tuned is a server whose global state tests may change. It has TLS, more login plugins and LOAD DATA LOCAL.
var tuned struct {
	once        sync.Once
	server      *dbserver.Server
	dir         string
	certificate certificate
}

func tunedServer(t testing.TB) *dbserver.Server {
	tuned.once.Do(func() {
		flags := []string{"--mysql-native-password=ON"}
		if dbserver.Shared(t).MariaDB {
			// make test puts the plugin there.
			flags = []string{"--plugin-load-add=auth_ed25519", "--plugin-dir=" + filepath.Join(must(os.UserCacheDir()), "askproxy", "test-tools")}
		}
		tuned.dir = must(os.MkdirTemp("", "askproxy-tls-"))
		tuned.certificate = newCertificate(tuned.dir, "backend")
		flags = append(flags, "--ssl-cert="+tuned.certificate.cert, "--ssl-key="+tuned.certificate.key, "--local-infile=ON", "--log-output=TABLE")
		tuned.server = must(dbserver.Start(context.Background(), dbserver.Options{Kind: dbserver.TestKind(), Flags: flags}))
	})
	return tuned.server
}

func stopTunedServer() {
	if tuned.server != nil {
		tuned.server.Stop()
		_ = os.RemoveAll(tuned.dir)
	}
}

// certificate names the PEM files of a self-signed certificate for 127.0.0.1.
type certificate struct{ cert, key string }

func newCertificate(dir, name string) certificate {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
	}
	c := certificate{filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")}
	write := func(path, kind string, der []byte) {
		check(os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
	}
	write(c.cert, "CERTIFICATE", must(x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)))
	write(c.key, "PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key)))
	return c
}
