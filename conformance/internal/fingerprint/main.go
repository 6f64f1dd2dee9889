// Command fingerprint prints the one digest that all instruction sets of this machine give. Builds for other
// architectures must print the same.
package main

import (
	"fmt"
	"log"
	"slices"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/conformance"
)

func main() {
	var digests []string
	for _, isa := range cpu.ISAs() {
		backend, err := cpu.New(cpu.Options{ISA: isa})
		if err != nil {
			log.Fatal(err)
		}
		digest, err := conformance.Fingerprint(backend)
		if err != nil {
			log.Fatal(err)
		}
		digests = append(digests, digest)
	}
	if len(slices.Compact(slices.Clone(digests))) > 1 {
		log.Fatalf("%v give %v", cpu.ISAs(), digests)
	}
	fmt.Println(digests[0])
}
