// Package floor is the least that a stdio server can do.
package floor

import (
	"bufio"
	"bytes"
	"log"
	"os"
)

// Main answers the first request with an empty result, as a handshake, and each
// later one with the contents of the file that is the program's argument.
func Main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: floor FILE")
	}
	constant, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	answer := []byte(`{"jsonrpc":"2.0","id":1,"result":{}}` + "\n")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if !bytes.Contains(lines.Bytes(), []byte(`"id":`)) {
			continue
		}
		if _, err := os.Stdout.Write(answer); err != nil {
			log.Fatal(err)
		}
		answer = constant
	}
}
