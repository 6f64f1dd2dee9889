package parquet

import (
	"errors"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// unmarshal decodes the Thrift struct at the start of data, and returns its length. Strings in v point into data.
func unmarshal(data []byte, v any) (int, error) {
	r := &boundedReader{BytesReader: new(thrift.CompactProtocol).NewReaderFromBytes(data), size: len(data)}
	err := thrift.NewDecoder(r).Decode(v)
	return r.BytesRead(), err
}

// boundedReader refuses the list sizes and the nesting that would make the decoder exhaust memory.
type boundedReader struct {
	thrift.BytesReader
	size int
	open []int32 // for each level of nesting, the structs that are yet to end
}

var errShape = errors.New("impossible size or nesting")

func (r *boundedReader) ReadField() (thrift.Field, error) {
	field, err := r.BytesReader.ReadField()
	switch last := len(r.open) - 1; {
	case err != nil:
	case field.Type == thrift.SET || field.Type == thrift.MAP || last > maxDepth:
		err = errShape
	case field.Type == thrift.STRUCT:
		r.open = append(r.open, 1)
	case field.Type == thrift.STOP && last >= 0:
		if r.open[last]--; r.open[last] == 0 {
			r.open = r.open[:last]
		}
	}
	return field, err
}

func (r *boundedReader) ReadList() (thrift.List, error) {
	list, err := r.BytesReader.ReadList()
	switch {
	case err != nil || list.Size == 0:
	case int(list.Size) > min(maxListItems, r.size-r.BytesRead()),
		list.Type == thrift.LIST, list.Type == thrift.SET, list.Type == thrift.MAP:
		err = errShape
	case list.Type == thrift.STRUCT:
		r.open = append(r.open, list.Size)
	}
	return list, err
}

// Discard is how the decoder skips the bytes of a field that it does not know.
func (r *boundedReader) Discard(n int) (int, error) {
	return r.BytesReader.(interface{ Discard(int) (int, error) }).Discard(n)
}
