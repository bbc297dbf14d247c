//go:build conformance

package conformance

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const oldestNode = 22

func TestMain(m *testing.M) {
	if err := installPackages(); err != nil {
		fmt.Fprintln(os.Stderr, "conformance:", err)
		os.Exit(1)
	}
	m.Run()
}

func installPackages() error {
	version, err := exec.Command("node", "--version").Output()
	if err != nil {
		return fmt.Errorf("these tests need Node %d or later on PATH: %w", oldestNode, err)
	}
	var major int
	if _, err := fmt.Sscanf(string(version), "v%d", &major); err != nil || major < oldestNode {
		return fmt.Errorf("these tests need Node %d or later on PATH, and found %s", oldestNode, strings.TrimSpace(string(version)))
	}
	if output, err := exec.Command("npm", "ci").CombinedOutput(); err != nil {
		return fmt.Errorf("npm ci: %w\n%s", err, output)
	}
	return nil
}

// command returns a process that ends with the test. A hung one ends before
// go test's own timeout, which would leave it running.
func command(t *testing.T, name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// build compiles a command and returns its path.
func build(t *testing.T, pkg string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "server.exe") // Windows needs the suffix
	if output, err := command(t, "go", "build", "-o", program, pkg).CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", pkg, err, output)
	}
	return program
}

// listen runs a server until the test ends, and returns its URL once it accepts
// connections. The last argument is the flag that takes its address.
func listen(t *testing.T, program string, args ...string) string {
	t.Helper()
	reserved, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	addr := reserved.Addr().String()
	reserved.Close()

	server := command(t, program, append(args, addr)...)
	server.Env = []string{} // a developer's GITHUB_ variables would change the selection
	server.Stderr = t.Output()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the error is that it was killed
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", addr); err == nil {
			conn.Close()
			return "http://" + addr
		}
	}
	t.Fatalf("nothing listens on %s", addr)
	return ""
}
