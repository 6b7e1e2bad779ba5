// Package proxy relays MySQL connections to one backend and answers the ASK statements among them.
package proxy

import (
	"context"
	"errors"
	"net"
)

// Server is a proxy in front of one backend.
type Server struct {
	config     Config
	translator Translator
}

// New checks the settings and reads the certificates. It does not contact the backend.
func New(config Config, translator Translator) (*Server, error) {
	config, err := config.complete()
	if err != nil {
		return nil, err
	}
	return &Server{config: config, translator: translator}, nil
}

// Serve accepts clients until ctx is done, then closes the listener, drains and returns nil.
// It refuses at once a listener beyond loopback in front of a loopback backend, unless that is allowed.
func (s *Server) Serve(_ context.Context, _ net.Listener) error {
	return errors.New("the relay is not written yet")
}

// Connections returns the number of connected clients.
func (s *Server) Connections() int { return 0 }

// Ready returns nil if the proxy is accepting clients and the backend greets it, and otherwise the reason.
func (s *Server) Ready(_ context.Context) error { return errors.New("the relay is not written yet") }
