// Command cli times whole commands for bench/commands.py, ours and the peers' alike. A child inherits its
// parent's peak memory on Linux, so the commands are started from this small process.
package main

import (
	"bytes"
	"log"
	"os/exec"
	"reflect"

	"github.com/xgeval/xgeval/bench/internal/timing"
)

type job struct {
	Command []string `json:"command"`
	Once    bool     `json:"once"`
}

type answer struct {
	Seconds   float64 `json:"seconds"`
	Kilobytes int64   `json:"kilobytes"`
	Output    string  `json:"output"`
}

func main() {
	timing.Serve(func(j job) (a answer) {
		run := func() {
			var output, messages bytes.Buffer
			command := exec.Command(j.Command[0], j.Command[1:]...)
			command.Stdout, command.Stderr = &output, &messages
			if err := command.Run(); err != nil {
				log.Fatalf("%v: %v\n%s", j.Command, err, &messages)
			}
			a.Output = output.String()
			a.Kilobytes = max(a.Kilobytes, peakKilobytes(command.ProcessState.SysUsage()))
		}
		if j.Once {
			a.Seconds = timing.Once(run)
		} else {
			a.Seconds = timing.Best(run)
		}
		return a
	})
}

// peakKilobytes reads the field by name because syscall.Rusage lacks it on some systems.
func peakKilobytes(usage any) int64 {
	return reflect.ValueOf(usage).Elem().FieldByName("Maxrss").Int()
}
