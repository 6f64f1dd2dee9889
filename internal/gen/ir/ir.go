// Package ir is a formula with every call inlined and every branch turned into a selection: a list of
// operations that each target has an instruction for. It knows no target.
package ir

import "slices"

// Type is that of a value in one lane.
type Type struct {
	Bytes int  // 4 or 8
	Mask  bool // the result of comparing numbers of that size
}

// The types of numbers.
var (
	F32 = Type{Bytes: 4}
	F64 = Type{Bytes: 8}
)

// FractionBits is the distance that ShiftDown and ShiftUp move by.
func (t Type) FractionBits() int { return map[int]int{4: 23, 8: 52}[t.Bytes] }

// Op is an operation.
type Op int

// The operations. Index and Bits are fields of Instr.
const (
	Const   Op = iota // Bits in every lane
	Setting           // setting Index in every lane
	Load              // the next elements of column Index
	LoadRow           // within a Loop, the current class's element of each row
	Add
	Sub
	Mul
	Div
	Sqrt
	Larger  // a > b ? a : b
	Smaller // a < b ? a : b
	Less
	LessEqual
	Equal
	NotEqual
	And
	Or
	Not
	Select // mask ? a : b
	AddBits
	SubBits
	AndBits
	XorBits
	ShiftDown
	ShiftUp
	Widen  // float32 to float64; in vector code, half Index of the lanes
	Narrow // float64 to float32; in vector code, of two arguments: the lower and the upper lanes
	Copy   // gives a value a register of its own, which a Loop may write again
	// If and EndIf enclose work that only lanes of the mask will select. Skipping it when there are none is
	// an optimisation: no result depends on it.
	If
	EndIf
	Loop // over the classes of a row
	EndLoop
	LoadSpan  // within a Loop, 16 bytes of row Offset, as part Index of a vector whose lower parts are the argument's
	Zip       // interleaves half Index of two vectors, within each part of 16 bytes
	NextClass // leaves a Loop over spans if that was the last class
	Store     // to the next elements of the output
	LoadSum   // lanes of a running sum
	StoreSum
	Spill  // to stack slot Index
	Reload // from it
)

// Value names the result of an instruction. Zero is no value.
type Value int

// Instr is one operation. Type is that of the result.
type Instr struct {
	Op     Op
	Type   Type
	Result Value
	Args   []Value
	Index  int
	Bits   uint64
	Offset int // of a load or store in vector code, in elements
}

// Kind says what becomes of a kernel's results.
type Kind string

// The kinds, as the directives spell them.
const (
	Loss Kind = "loss" // stored as float64
	Map  Kind = "map"  // stored at the input's width
	Sum  Kind = "sum"  // added into float64 lanes
)

// Column is one input of a kernel.
type Column struct {
	Name string
	Type Type
	Row  bool // holds every class of a row
}

// Kernel is one formula at one input width.
type Kernel struct {
	Name     string
	Doc      string
	Kind     Kind
	Generic  bool // false if the formula exists for float64 alone
	Width    Type
	Columns  []Column
	Settings []string
	Body     []Instr
	Result   Value
}

// Output is the type of what the kernel stores or adds.
func (k *Kernel) Output() Type {
	if k.Kind == Map {
		return k.Width
	}
	return F64
}

// Prune drops the instructions that the result does not need.
func (k *Kernel) Prune() {
	needed := map[Value]bool{k.Result: true, 0: true}
	// A loop's copies make later instructions feed earlier ones, so repeat until nothing is added.
	for known := 0; known != len(needed); {
		known = len(needed)
		for _, step := range slices.Backward(k.Body) {
			if needed[step.Result] {
				for _, arg := range step.Args {
					needed[arg] = true
				}
			}
		}
	}
	kept := k.Body[:0]
	for _, instr := range k.Body {
		if needed[instr.Result] {
			kept = append(kept, instr)
		}
	}
	k.Body = kept
}
