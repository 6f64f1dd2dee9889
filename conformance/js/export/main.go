// Command export writes the suite that conformance/js/replay.js runs, as JSON on standard output.
package main

import (
	"log"
	"os"

	"github.com/xgeval/xgeval/conformance"
)

func main() {
	if err := conformance.Export(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
