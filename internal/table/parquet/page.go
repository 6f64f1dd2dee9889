package parquet

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// page is a page's header, and where its body lies.
type page struct {
	format.PageHeader
	offset int64
}

// scratch is memory that the cursors of a file share, as none needs it between calls.
type scratch struct {
	header, compressed []byte
	levels, indices    []int32
}

// pageAt reads the header at offset. It and the body must lie before end.
func (f *File) pageAt(offset, end int64) (page, error) {
	// A header does not say how long it is, and its statistics may hold long strings.
	for size := int64(256); ; size *= 16 {
		data, err := f.read(f.scratch.header, offset, int(min(size, end-offset)))
		if err != nil {
			return page{}, err
		}
		f.scratch.header = data
		var p page
		n, err := unmarshal(data, &p.PageHeader)
		p.offset = offset + int64(n)
		switch {
		case err != nil && size < min(end-offset, 16<<20):
			continue
		case err != nil:
			return page{}, damaged("page header: %v", err)
		case p.CompressedPageSize < 0 || int64(p.CompressedPageSize) > end-p.offset || p.UncompressedPageSize < 0:
			return page{}, damaged("a page is longer than its column")
		}
		return p, nil
	}
}

// body returns a page's content, in buf if that has the room.
func (f *File) body(buf []byte, p page, c chunk) ([]byte, error) {
	switch size := int64(p.UncompressedPageSize); {
	case size > c.PlainBytes:
		return nil, damaged("a page is longer than its column")
	case max(size, int64(p.CompressedPageSize)) > maxPageBytes:
		return nil, fmt.Errorf("a Parquet page is larger than the limit of %d MiB; write smaller row groups", maxPageBytes>>20)
	}
	stored, err := f.read(f.scratch.compressed, p.offset, int(p.CompressedPageSize))
	if err != nil {
		return nil, err
	}
	f.scratch.compressed = stored
	if p.CRC != 0 && uint32(p.CRC) != crc32.ChecksumIEEE(stored) {
		return nil, damaged("a page fails its checksum")
	}
	buf = sized(buf, int(p.UncompressedPageSize))
	levels := 0
	if v2, ok := p.DataPageHeaderV2.Get(); ok {
		levels = int(v2.RepetitionLevelsByteLength) + int(v2.DefinitionLevelsByteLength)
		if levels < 0 || levels > min(len(stored), len(buf)) {
			return nil, damaged("a page is shorter than its levels")
		}
		if v2.IsCompressed.Valid && !v2.IsCompressed.V {
			c.Codec = format.Uncompressed
		}
	}
	copy(buf, stored[:levels])
	return buf, decompress(c.Codec, buf[levels:len(buf):len(buf)], stored[levels:])
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true))
})

// decompress fills dst exactly. parquet-go's own codecs would grow it instead, without bound.
func decompress(codec format.CompressionCodec, dst, src []byte) error {
	if len(dst) == 0 {
		return nil
	}
	var n int
	var err error
	switch codec {
	case format.Uncompressed:
		n = copy(dst, src)
	case format.Snappy:
		if n, err = s2.DecodedLen(src); n == len(dst) {
			_, err = s2.Decode(dst, src)
		}
	case format.Zstd:
		var decoder *zstd.Decoder
		if decoder, err = zstdDecoder(); err == nil {
			src, err = decoder.DecodeAll(src, dst[:0])
			n = copy(dst, src)
		}
	case format.Lz4Raw:
		n, err = lz4.UncompressBlock(src, dst)
	case format.Gzip:
		var r *gzip.Reader
		if r, err = gzip.NewReader(bytes.NewReader(src)); err == nil {
			n, err = io.ReadFull(r, dst)
		}
	case format.Brotli:
		n, err = io.ReadFull(brotli.NewReader(bytes.NewReader(src)), dst)
	default:
		return fmt.Errorf("the Parquet compression %v is not supported; write the file with snappy or zstd", codec)
	}
	if err != nil || n != len(dst) {
		return damaged("a page does not decompress")
	}
	return nil
}
