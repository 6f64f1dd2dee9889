package parquet

import (
	"encoding/binary"
	"errors"

	"github.com/parquet-go/parquet-go/encoding/delta"
)

var errDeltas = errors.New("delta-encoded values do not fit their page")

// skipDeltas checks that src starts with at most limit delta-encoded numbers, and returns what follows them.
// The library's decoders allocate whatever count they find, and unpack whatever bit width.
func skipDeltas(src []byte, limit int) ([]byte, error) {
	ok := true
	next := func() uint64 {
		v, n := binary.Uvarint(src)
		if ok = ok && n > 0; ok {
			src = src[n:]
		}
		return v
	}
	blockSize, miniBlocks, count, _ := next(), next(), next(), next()
	if !ok || count > uint64(limit) || blockSize > 1<<16 || miniBlocks == 0 || miniBlocks > blockSize {
		return nil, errDeltas
	}
	perMiniBlock := int(blockSize / miniBlocks)
	for left := int(count) - 1; left > 0; {
		if next(); !ok || uint64(len(src)) < miniBlocks {
			return nil, errDeltas
		}
		widths := src[:miniBlocks]
		src = src[miniBlocks:]
		for i := 0; i < len(widths) && left > 0; i, left = i+1, left-perMiniBlock {
			if widths[i] > 64 {
				return nil, errDeltas
			}
			src = src[min(perMiniBlock*int(widths[i])/8, len(src)):]
		}
	}
	return src, nil
}

// checkPrefixed checks strings that are stored as the length of a prefix shared with the one before, and a suffix.
func checkPrefixed(src []byte, limit int) error {
	suffixes, err := skipDeltas(src, limit)
	if err != nil {
		return err
	}
	if _, err := skipDeltas(suffixes, limit); err != nil {
		return err
	}
	total := int64(0)
	for _, part := range [][]byte{src[:len(src)-len(suffixes)], suffixes} {
		lengths, err := new(delta.BinaryPackedEncoding).DecodeInt32(nil, part)
		if err != nil {
			return err
		}
		for _, n := range lengths {
			total += int64(uint32(n))
		}
	}
	if total > maxPageBytes {
		return errDeltas
	}
	return nil
}
