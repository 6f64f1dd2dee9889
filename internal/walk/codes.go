package walk

import "slices"

// A set of categories is cut into pages of 128 codes, so that a byte shuffle can look rows up in each.
const (
	pageBytes = 16
	pageCodes = 8 * pageBytes
)

// rowBytes holds a byte for each row, in the order of [counts].
type rowBytes [BlockRows]uint8

func byteOf(row uint) uint { return row%128*4 + row/128%4 }

// offPage is the index for which every byte shuffle gives 0.
const offPage = 0x80

var noCodes = rowBytes(slices.Repeat([]uint8{offPage}, BlockRows))

// A codeSlot is the byte offset of one of a block's rowBytes. Slot 0 takes what no set needs.
type codeSlot = uint32

// A codedFeature is one that is split by category.
type codedFeature struct {
	bits  codeSlot   // where each row has the bit of its code within a byte
	pages []codeSlot // by page: where each row has the index of that byte, or offPage
}

// put spells out the code of a row, if its value has one.
func (f *codedFeature) put(slots []rowBytes, row uint, value float32) {
	if value >= 0 && value < float32(len(f.pages)*pageCodes) {
		code := uint32(value)
		slots[f.bits/BlockRows][byteOf(row)] = 1 << (code % 8)
		slots[f.pages[code/pageCodes]/BlockRows][byteOf(row)] = uint8(code % pageCodes / 8)
	}
}

// A page is a part of a set that is not empty.
type page struct {
	slot codeSlot
	bits [pageBytes]uint8
}

// A set makes the plane of the rows whose code is in one of its pages.
type set struct {
	plane place
	bits  codeSlot
	pages uint32 // their number; those of a tree's sets follow one another
}

// codes collects the pages that a model uses, and gives each a slot.
type codes struct {
	features map[int]*codedFeature
	slots    int
	bytes    int // that the slots and the features' lists of them take
}

func newCodes() *codes { return &codes{features: map[int]*codedFeature{}, slots: 1} }

func (c *codes) slot() codeSlot {
	c.slots++
	c.bytes += BlockRows
	return codeSlot(c.slots-1) * BlockRows
}

// appendSet gives t the set of a split by category, whose plane goes to the given place.
func (c *codes) appendSet(t *sieveTree, at place, column int, listed []int32) {
	f := c.features[column]
	if f == nil {
		f = &codedFeature{bits: c.slot()}
		c.features[column] = f
	}
	before := len(t.pages)
	for i, code := range listed {
		if number := int(code / pageCodes); i == 0 || number != int(listed[i-1]/pageCodes) {
			t.pages = append(t.pages, page{slot: c.page(f, number)})
		}
		t.pages[len(t.pages)-1].bits[code%pageCodes/8] |= 1 << (code % 8)
	}
	t.sets = append(t.sets, set{at, f.bits, uint32(len(t.pages) - before)})
}

func (c *codes) page(f *codedFeature, number int) codeSlot {
	if lacking := number + 1 - len(f.pages); lacking > 0 {
		if c.bytes += 4 * lacking; c.bytes > maxPlanes*planeBytes {
			return 0 // the sieve will be given up
		}
		f.pages = append(f.pages, make([]codeSlot, lacking)...)
	}
	if f.pages[number] == 0 {
		f.pages[number] = c.slot()
	}
	return f.pages[number]
}
