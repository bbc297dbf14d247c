package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// serveHTTP serves many callers until ctx ends, and then drains.
func serveHTTP(ctx context.Context, args []string, p process) error {
	var s httpSettings
	if err := s.parse(args, p); err != nil {
		return err
	}
	logger, client := p.logger(), newGitHubClient()
	defer client.CloseIdleConnections()
	handler, err := newHandler(s, client, logger)
	if err != nil {
		return usageError{err}
	}
	listener, err := net.Listen("tcp", s.addr)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:           withHealth(handler),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		IdleTimeout:       2 * time.Minute, // longer than a proxy's, so that the proxy closes first
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelError),
	}
	if s.limits.Timeout > 0 {
		// A call that times out must still be told so, after a slow body and a lookup.
		server.WriteTimeout = s.limits.Timeout + time.Minute
	}
	server.RegisterOnShutdown(handler.EndStreams)

	logger.Info("listening", "url", "http://"+listener.Addr().String()+"/")
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		logger.Info("draining", "timeout", s.drainTimeout)
		return drain(server, s.drainTimeout)
	}
}

// drain refuses new connections and lets the requests under way finish.
func drain(server *http.Server, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	err := server.Shutdown(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.Join(fmt.Errorf("cut off the requests that were still running after %s", timeout), server.Close())
	}
	return err
}
