package parquet

import (
	"fmt"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/encoding/bytestreamsplit"
	"github.com/parquet-go/parquet-go/encoding/delta"
	plainencoding "github.com/parquet-go/parquet-go/encoding/plain"
	"github.com/parquet-go/parquet-go/format"
)

// values are those of a page or a dictionary, one after the other.
type values struct {
	count   int
	data    []byte
	offsets []uint32 // into data, if the values differ in size
	decoded []byte   // holds data, unless that is the page itself
}

// at returns the bytes of a value of the given size, or of any size if that is 0.
func (v *values) at(i, size int) []byte {
	if size == 0 {
		return v.data[v.offsets[i]:v.offsets[i+1]]
	}
	return v.data[i*size : (i+1)*size : len(v.data)]
}

// decode reads the values in src, of which there are at most limit.
func (v *values) decode(c *Column, encoding format.Encoding, src []byte, limit int) (err error) {
	switch {
	case len(src) == 0:
		v.count, v.data, v.offsets = 0, nil, nil
		return nil
	case encoding == format.Plain && c.size > 0:
		v.data, v.count = src, len(src)/c.size
		return nil
	case limit > maxPageBytes/max(c.size, 4):
		return damaged("a page claims %d values", limit)
	case c.physical == format.ByteArray:
		err = v.decodeStrings(encoding, src, limit)
	default:
		err = v.decodeFixed(c, encoding, src, limit)
	}
	if v.data, v.count = v.decoded, len(v.offsets)-1; c.size > 0 {
		v.count = len(v.data) / c.size
	}
	return err
}

func unsupported(encoding format.Encoding) error {
	return fmt.Errorf("the Parquet encoding %v is not supported for this column; write the file with default settings", encoding)
}

func wrapDamage(err error) error {
	if err != nil {
		return damaged("%v", err)
	}
	return nil
}

func (v *values) decodeStrings(encoding format.Encoding, src []byte, limit int) (err error) {
	switch encoding {
	case format.Plain:
		v.decoded, v.offsets, err = new(plainencoding.Encoding).DecodeByteArray(v.decoded, src, v.offsets)
	case format.DeltaLengthByteArray:
		if _, err = skipDeltas(src, limit); err == nil {
			v.decoded, v.offsets, err = new(delta.LengthByteArrayEncoding).DecodeByteArray(v.decoded, src, v.offsets)
		}
	case format.DeltaByteArray:
		if err = checkPrefixed(src, limit); err == nil {
			v.decoded, v.offsets, err = new(delta.ByteArrayEncoding).DecodeByteArray(v.decoded, src, v.offsets)
		}
	default:
		return unsupported(encoding)
	}
	return wrapDamage(err)
}

func (v *values) decodeFixed(c *Column, encoding format.Encoding, src []byte, limit int) (err error) {
	switch {
	case encoding == format.ByteStreamSplit:
		v.decoded, err = new(bytestreamsplit.Encoding).DecodeFixedLenByteArray(v.decoded, src, c.size)
	case encoding == format.DeltaByteArray && c.physical == format.FixedLenByteArray:
		if err = checkPrefixed(src, limit); err == nil {
			v.decoded, err = new(delta.ByteArrayEncoding).DecodeFixedLenByteArray(v.decoded, src, c.size)
		}
	case encoding == format.DeltaBinaryPacked && c.physical == format.Int32:
		v.decoded, err = decodeDeltas(new(delta.BinaryPackedEncoding).DecodeInt32, v.decoded, src, limit)
	case encoding == format.DeltaBinaryPacked && c.physical == format.Int64:
		v.decoded, err = decodeDeltas(new(delta.BinaryPackedEncoding).DecodeInt64, v.decoded, src, limit)
	default:
		return unsupported(encoding)
	}
	return wrapDamage(err)
}

func decodeDeltas[T int32 | int64](decode func([]T, []byte) ([]T, error), dst, src []byte, limit int) ([]byte, error) {
	if _, err := skipDeltas(src, limit); err != nil {
		return nil, err
	}
	clear(dst[:cap(dst)]) // the decoder leaves deltas of width 0 as it finds them
	numbers, err := decode(unsafecast.Slice[T](dst), src)
	return unsafecast.Slice[byte](numbers), err
}
