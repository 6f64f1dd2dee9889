package table

import (
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
)

// maxWorkers bounds memory. More would only wait for their turn to fetch, which is most of the work for Parquet.
var maxWorkers = [...]int{CSV: 12, Parquet: 3, LIBSVM: 12}

// pipeline decodes blocks in parallel and hands them out in order. Workers take turns at fetching,
// and each decodes what it fetched while that is still in its cache.
type pipeline struct {
	ctx           context.Context
	cancel        context.CancelFunc
	free, ordered chan *Block
	stopped       chan struct{}

	turn     sync.Mutex
	file     file // nil once nothing more is to be fetched
	openNext func() (file, error)

	// The rest belongs to the caller of next.
	current  *Block
	lastFile file
	line     int64
	err      error
}

func startPipeline(ctx context.Context, first file, threads int, openNext func() (file, error)) *pipeline {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	workers := min(threads, maxWorkers[first.header().format])
	blocks := workers + 4
	p := &pipeline{
		free: make(chan *Block, blocks), ordered: make(chan *Block, blocks), stopped: make(chan struct{}),
		file: first, openNext: openNext,
	}
	p.ctx, p.cancel = context.WithCancel(ctx)
	for range blocks {
		p.free <- &Block{ready: make(chan struct{}, 1)}
	}
	var running sync.WaitGroup
	for range workers {
		running.Go(p.work)
	}
	go func() {
		running.Wait()
		p.closeFile()
		close(p.stopped)
	}()
	return p
}

func (p *pipeline) work() {
	for {
		select {
		case <-p.ctx.Done():
			return
		case b := <-p.free:
			if !p.fetch(b) {
				return
			}
			if b.err == nil {
				b.err = inFile(b.file.header().file, b.file.decode(b))
			}
			b.ready <- struct{}{}
		}
	}
}

// fetch fills and queues a block, if there is anything left to report. The last block holds an error or io.EOF.
func (p *pipeline) fetch(b *Block) bool {
	p.turn.Lock()
	defer p.turn.Unlock()
	if p.file == nil || p.ctx.Err() != nil {
		return false
	}
	b.rows, b.lines, b.jumps = 0, 0, b.jumps[:0]
	for p.file != nil {
		b.file = p.file
		if b.err = p.file.fetch(b); b.err == nil {
			break
		}
		p.closeFile()
		if errors.Is(b.err, io.EOF) {
			b.file = nil
			p.file, b.err = p.openNext()
		} else {
			b.err = inFile(b.file.header().file, b.err)
		}
		if b.err != nil {
			p.file = nil
		}
	}
	p.ordered <- b
	return true
}

func (p *pipeline) closeFile() {
	if p.file != nil {
		p.file.Close()
		p.file = nil
	}
}

func (p *pipeline) next() (*Block, error) {
	for p.err == nil {
		if p.current != nil {
			p.free <- p.current
		}
		if p.current, p.err = p.await(); p.err != nil {
			break
		}
		if p.err = p.place(p.current); p.err == nil && p.current.rows > 0 {
			return p.current, nil
		}
	}
	return nil, p.err
}

func (p *pipeline) await() (*Block, error) {
	if p.ctx.Err() == nil {
		select {
		case b := <-p.ordered:
			<-b.ready
			return b, nil
		case <-p.ctx.Done():
		}
	}
	return nil, context.Cause(p.ctx)
}

// place turns a block's own line numbers into the file's, which are known only once all earlier blocks are decoded.
func (p *pipeline) place(b *Block) error {
	if b.file == nil {
		return b.err
	}
	h := b.file.header()
	if b.file != p.lastFile {
		p.lastFile, p.line = b.file, int64(h.lines)
	}
	b.origin = Position{File: h.file, Line: p.line, Format: h.format}
	if fault, ok := errors.AsType[*Error](b.err); ok && fault.Line > 0 {
		fault.Line += p.line
		fault.Format = h.format
	}
	p.line += int64(b.lines)
	return b.err
}

func (p *pipeline) stop(wait bool) {
	p.cancel()
	if wait {
		<-p.stopped
	}
}
