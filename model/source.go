package model

import (
	"errors"
	"io"
)

// windowSize is the most of a file that is in memory at once.
const windowSize = 64 << 10

// source is a window that slides over a stream. Its first error sticks and empties it, so that the
// decoder unwinds as at the end of a file, with no error to check at each step.
type source struct {
	reader  io.Reader // nil once it is drained
	buffer  []byte
	unread  []byte // the part of buffer that has not been consumed
	fetched int64
	err     error
}

func newSource(r io.Reader) *source { return &source{reader: r, buffer: make([]byte, windowSize)} }

// offset returns the number of bytes consumed.
func (s *source) offset() int64 { return s.fetched - int64(len(s.unread)) }

func (s *source) fail(err error) {
	if s.err == nil {
		s.err, s.fetched = err, s.offset()
		s.reader, s.unread = nil, nil
	}
}

// look returns the unread bytes: at least n, which is at most windowSize, unless the stream ends first.
func (s *source) look(n int) []byte {
	if len(s.unread) < n {
		s.refill(n)
	}
	return s.unread
}

func (s *source) refill(n int) {
	if s.reader == nil {
		return
	}
	kept := copy(s.buffer, s.unread)
	read, err := io.ReadAtLeast(s.reader, s.buffer[kept:], n-kept)
	s.unread, s.fetched = s.buffer[:kept+read], s.fetched+int64(read)
	switch {
	case s.fetched > MaxFileSize:
		s.fail(errTooLarge())
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		s.reader = nil
	case err != nil:
		s.fail(err)
	}
}

// need is look for bytes that must be there. It returns nil, having failed, if they are not.
func (s *source) need(n int) []byte {
	if len(s.look(n)) < n {
		s.cutOff()
	}
	return s.unread
}

func (s *source) cutOff() {
	s.fail(damaged("the file is cut off after %d bytes", s.fetched))
}

// peekByte returns the next byte, or 0 after a failure.
func (s *source) peekByte() byte {
	if next := s.need(1); len(next) > 0 {
		return next[0]
	}
	return 0
}

// advance consumes n bytes that look or need has returned.
func (s *source) advance(n int) { s.unread = s.unread[min(n, len(s.unread)):] }

// accept consumes the next byte if it is b.
func (s *source) accept(b byte) bool {
	if s.peekByte() != b {
		return false
	}
	s.advance(1)
	return true
}

// chunks consumes count items of the given size, and passes them to use in runs of whole items.
// Nothing is set aside for the count, which may be a lie.
func (s *source) chunks(count int64, size int, use func([]byte)) {
	for count > 0 && s.err == nil {
		window := s.need(size)
		items := int(min(count, int64(len(window)/size)))
		s.advance(items * size)
		count -= int64(items)
		use(window[:items*size])
	}
}

// unexpected fails on the next bytes, which are not what the format calls for.
func (s *source) unexpected(want string) {
	if s.need(1) != nil {
		found := s.look(12)
		s.fail(damaged("the file is damaged at byte %d: expected %s, found %q", s.offset(), want, found[:min(len(found), 12)]))
	}
}

func errTooLarge() error  { return pastLimit("bytes in a file", MaxFileSize) }
func errTooNested() error { return pastLimit("levels of nesting", MaxNesting) }
func errLongText() error  { return pastLimit("bytes in a text", MaxText) }
