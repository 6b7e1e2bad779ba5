package proxy

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/proxy/wire"
)

// Packets of caching_sha2_password and sha256_password.
var (
	fastAuthDone      = []byte{mysql.MORE_DATE_HEADER, mysql.CACHE_SHA2_FAST_AUTH}
	fullAuthNeeded    = []byte{mysql.MORE_DATE_HEADER, mysql.CACHE_SHA2_FULL_AUTH}
	cachingKeyRequest = []byte{2}
	sha256KeyRequest  = []byte{1}
)

// authenticate carries packets both ways until the backend accepts the client, or returns its refusal.
func (c *connection) authenticate() error {
	for {
		challenge, err := c.backend.ReadPacket(maxLoginPacket)
		if err != nil {
			return finalError{newError(mysql.ER_NET_READ_ERROR, "askproxy lost its backend during the login: %v", err)}
		}
		switch wire.Command(challenge) {
		case mysql.ERR_HEADER:
			return wire.ParseError(challenge)
		case mysql.OK_HEADER:
			verdict := wire.NewReply(c.capabilities, wire.Results)
			verdict.Next(challenge)
			c.status = verdict.Status
			return c.loseClient(c.client.WritePackets(challenge))
		}
		if err := c.answerChallenge(challenge); err != nil {
			return finalError{clientError(err)}
		}
	}
}

func (c *connection) answerChallenge(challenge []byte) error {
	var keyRequest []byte
	if plugin, nonce, ok := wire.ParseAuthSwitch(challenge); ok {
		if c.nonce = nonce; plugin == mysql.AUTH_SHA256_PASSWORD {
			keyRequest = sha256KeyRequest
		}
	} else if bytes.Equal(challenge, fullAuthNeeded) {
		keyRequest = cachingKeyRequest
	}

	err := c.client.WritePackets(challenge)
	if bytes.Equal(challenge, fastAuthDone) {
		return nil // the verdict follows unasked
	}
	var answer []byte
	if err == nil {
		answer, err = c.client.ReadPacket(maxLoginPacket)
	}
	if err != nil {
		failLogin(c.backend, wrongAnswer(challenge))
		return badHandshake(err)
	}
	password, isClear := bytes.CutSuffix(answer, []byte{0})
	if keyRequest != nil && isClear && len(password) > 0 && c.client.Secure() && !c.backend.Secure() {
		if answer, err = c.encryptPassword(password, keyRequest); err != nil {
			return err
		}
	}
	if c.backend.WritePackets(answer) != nil {
		return errBackendLost
	}
	return nil
}

// encryptPassword bridges a client that sent its password under TLS to a plain backend, which takes it only under RSA.
func (c *connection) encryptPassword(password, keyRequest []byte) ([]byte, error) {
	if c.backend.WritePackets(keyRequest) != nil {
		return nil, errBackendLost
	}
	reply, err := c.backend.ReadPacket(maxLoginPacket)
	if err != nil {
		return nil, errBackendLost
	}
	if wire.Command(reply) == mysql.ERR_HEADER {
		return nil, wire.ParseError(reply)
	}
	if block, _ := pem.Decode(bytes.TrimPrefix(reply, []byte{mysql.MORE_DATE_HEADER})); block != nil && len(c.nonce) > 0 {
		key, _ := x509.ParsePKIXPublicKey(block.Bytes)
		if key, ok := key.(*rsa.PublicKey); ok {
			return mysql.EncryptPassword(string(password), c.nonce, key)
		}
	}
	return nil, newError(mysql.ER_HANDSHAKE_ERROR, "askproxy's backend has neither TLS nor an RSA key to protect the password")
}

// abandonLogin finishes a login that no client will, after the greeting. Nothing of the client's but its capabilities is sent.
func abandonLogin(backend *wire.Conn, begun wire.Login) {
	failLogin(backend, begun.Passwordless("askproxy_no_login").Payload(backend.Secure()))
}

// failLogin answers the backend until it gives its verdict. A refused login costs nothing, but one that is broken off
// counts towards max_connect_errors, after which the backend blocks the proxy's host for everybody.
func failLogin(backend *wire.Conn, answer []byte) {
	const maxRounds = 8
	_ = backend.SetDeadline(time.Now().Add(grace))
	for range maxRounds {
		if backend.WritePackets(answer) != nil {
			return
		}
		challenge, err := backend.ReadPacket(maxLoginPacket)
		if err != nil || wire.Command(challenge) == mysql.ERR_HEADER {
			return
		}
		if wire.Command(challenge) == mysql.OK_HEADER { // an anonymous account
			_ = backend.WriteCommand([]byte{mysql.COM_QUIT})
			return
		}
		answer = wrongAnswer(challenge)
	}
}

// wrongAnswer is well formed for the plugin: no password, or a signature of zeros where that is not allowed.
func wrongAnswer(challenge []byte) []byte {
	if plugin, _, _ := wire.ParseAuthSwitch(challenge); plugin == "client_ed25519" {
		return make([]byte, ed25519.SignatureSize)
	}
	return nil
}

// changeUser relays COM_CHANGE_USER, which is a login over again.
func (c *connection) changeUser(command []byte) error {
	c.forgetSession()
	deadline := time.Now().Add(c.server.config.LoginTimeout)
	_, _ = c.client.SetReadDeadline(deadline), c.backend.SetDeadline(deadline)
	defer func() { _ = c.client.SetReadDeadline(time.Time{}) }()
	if err := c.lose(c.backend.WriteCommand(command)); err != nil {
		return err
	}
	err := c.authenticate()
	if _, isFinal := err.(finalError); isFinal {
		c.lost = err
	}
	c.statusUnsure = err != nil
	return err
}
