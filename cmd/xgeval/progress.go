package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	progressDelay    = 500 * time.Millisecond // quick work stays silent
	progressInterval = 200 * time.Millisecond
	eraseLine        = "\r                                                  \r" // needs no escape codes
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// showProgress keeps a line of status on w, if that is a terminal, until the function it returns is called.
func showProgress(w io.Writer, status func(elapsed time.Duration) string) (stop func()) {
	if !isTerminal(w) {
		return func() {}
	}
	start, done := time.Now(), make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		erase := ""
		for wait := progressDelay; ; wait = progressInterval {
			select {
			case <-done:
				fmt.Fprint(w, erase)
				return
			case <-time.After(wait):
				erase = eraseLine
				fmt.Fprint(w, erase+status(time.Since(start)))
			}
		}
	})
	return func() {
		close(done)
		drawing.Wait()
	}
}

// reading is the status of a job that goes through files.
func reading(progress func() (read, size int64)) func(time.Duration) string {
	return func(elapsed time.Duration) string {
		const megabyte = 1e6
		switch read, size := progress(); {
		case size < 0 || read == 0:
			return fmt.Sprintf("%.0f MB read", float64(read)/megabyte)
		case read >= size:
			return fmt.Sprintf("%.0f MB read, finishing (%v)", float64(size)/megabyte, elapsed.Round(time.Second))
		default:
			left := time.Duration(float64(elapsed) * float64(size-read) / float64(read))
			return fmt.Sprintf("%d%% of %.0f MB, %v left", 100*read/size, float64(size)/megabyte, left.Round(time.Second))
		}
	}
}
