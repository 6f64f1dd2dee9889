package trees

import (
	"slices"
	"strings"
)

// A function is a kernel being printed for a machine.
type function struct {
	machine
	words   []string // the names of the arguments' words
	scalars scalar   // in use
}

func newFunction(m machine, parameters string) *function {
	f := &function{machine: m}
	for parameter := range strings.SplitSeq(parameters, ", ") {
		if name, kind, _ := strings.Cut(parameter, " "); strings.HasPrefix(kind, "[]") {
			f.words = append(f.words, name+"_base", name+"_len", name+"_cap")
		} else {
			f.words = append(f.words, name)
		}
	}
	return f
}

// scalar returns a register that is not in use.
func (f *function) scalar() scalar {
	f.scalars++
	return f.scalars - 1
}

// word loads a word of the arguments.
func (f *function) word(name string) scalar {
	s := f.scalar()
	f.argument(s, name, 8*slices.Index(f.words, name))
	return s
}

// slice loads the addresses at which an argument starts and ends.
func (f *function) slice(name string, elementBytes int) (start, end scalar) {
	start, end = f.word(name+"_base"), f.word(name+"_len")
	f.multiply(end, end, elementBytes)
	f.add(end, end, start)
	return start, end
}

// place loads the offset of a plane and turns it into an address.
func (f *function) place(dst, planes scalar, from address) {
	f.loadUint32(dst, from)
	f.add(dst, dst, planes)
}

// acrossPlane visits the vectors that make up a plane, giving each a register of its own from 0 to 3.
func (f *function) acrossPlane(visit func(v vector, offset int)) {
	for i := range planeBytes / f.vectorBytes() {
		visit(vector(i), i*f.vectorBytes())
	}
}
