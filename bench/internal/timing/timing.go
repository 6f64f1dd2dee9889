// Package timing is the Go half of bench/harness.py: it reads jobs, times them and answers.
package timing

import (
	"encoding/binary"
	"encoding/json"
	"log"
	"os"
	"time"
)

const (
	sampleTime = 2 * time.Millisecond
	samples    = 7
	budget     = time.Second
)

// Serve answers the JSON list of jobs on standard input with a list on standard output.
func Serve[Job, Answer any](run func(Job) Answer) {
	var jobs []Job
	Check(json.NewDecoder(os.Stdin).Decode(&jobs))
	answers := make([]Answer, len(jobs))
	for i, job := range jobs {
		answers[i] = run(job)
	}
	Check(json.NewEncoder(os.Stdout).Encode(answers))
}

// Once returns the time of one call in seconds.
func Once(call func()) float64 {
	start := time.Now()
	call()
	return time.Since(start).Seconds()
}

// Best returns the least time of a call in seconds. Short calls are timed in runs.
func Best(call func()) float64 {
	start := time.Now()
	best := Once(call)
	for range samples {
		repeats := max(1, int(sampleTime.Seconds()/best))
		begin := time.Now()
		for range repeats {
			call()
		}
		best = min(best, time.Since(begin).Seconds()/float64(repeats))
		if time.Since(start) > budget {
			break
		}
	}
	return best
}

// Load reads an array that the harness stored. An empty path is no array.
func Load[T float32 | float64 | int32 | int64](path string) []T {
	if path == "" {
		return nil
	}
	raw := Must(os.ReadFile(path))
	values := make([]T, len(raw)/binary.Size(T(0)))
	Must(binary.Decode(raw, binary.LittleEndian, values))
	return values
}

// Check ends the program on an error.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Must returns value, or ends the program on an error.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}
