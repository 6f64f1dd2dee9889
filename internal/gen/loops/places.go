package loops

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/xgeval/xgeval/internal/gen/source"
)

// compiler prints one function at one width. Integers, booleans and pointers are all I64.
type compiler struct {
	*program
	*source.File
	width     int64
	variables map[types.Object]place
	results   []place
	taken     [3]int // registers in use, by class; a scope gives its own back
}

// class is a type of WebAssembly.
type class int

const (
	i64 class = iota
	f32
	f64
)

func (k class) String() string { return [...]string{"I64", "F32", "F64"}[k] }

// place is a register, or memory at an offset from the address in a register.
type place struct {
	of       types.Type
	register string
	inMemory bool
	offset   int64
}

// underlying also replaces a type parameter by the float type.
func (c *compiler) underlying(t types.Type) types.Type {
	if _, ok := types.Unalias(t).(*types.TypeParam); ok {
		return types.Typ[map[int64]types.BasicKind{4: types.Float32, 8: types.Float64}[c.width]]
	}
	return t.Underlying()
}

func (c *compiler) classOf(t types.Type) class {
	return map[types.Type]class{types.Typ[types.Float32]: f32, types.Typ[types.Float64]: f64}[c.underlying(types.Default(t))]
}

func (c *compiler) unsigned(t types.Type) bool {
	basic, ok := c.underlying(t).(*types.Basic)
	return ok && basic.Info()&types.IsUnsigned != 0
}

func (c *compiler) composite(t types.Type) bool {
	switch c.underlying(t).(type) {
	case *types.Array, *types.Struct, *types.Slice:
		return true
	}
	return false
}

// concrete returns a type with the same layout and no type parameter.
func (c *compiler) concrete(t types.Type) types.Type {
	if array, ok := c.underlying(t).(*types.Array); ok {
		return types.NewArray(c.concrete(array.Elem()), array.Len())
	}
	return c.underlying(t)
}

var sizes = types.SizesFor("gc", "wasm")

func (c *compiler) sizeOf(t types.Type) int64 { return sizes.Sizeof(c.concrete(t)) }

// fieldsAt returns the place of each field of a struct in memory.
func (c *compiler) fieldsAt(start place, fields []*types.Var) map[*types.Var]place {
	var laidOut []*types.Var
	for _, field := range fields {
		laidOut = append(laidOut, types.NewVar(0, nil, field.Name(), c.concrete(field.Type())))
	}
	places := map[*types.Var]place{}
	for i, offset := range sizes.Offsetsof(laidOut) {
		places[fields[i]] = place{fields[i].Type(), start.register, true, start.offset + offset}
	}
	return places
}

// pop moves the value on the stack into a free register.
func (c *compiler) pop(at ast.Node, t types.Type) place {
	k := c.classOf(t)
	if c.taken[k] == 16 {
		c.refuse(at, "many variables")
	}
	p := place{of: t, register: fmt.Sprint([...]string{"R", "F", "F"}[k], c.taken[k]+[...]int{0, 0, 16}[k])}
	c.taken[k]++
	c.Op("Set %s", p.register)
	return p
}

// popAddress returns the memory that the address on the stack points to.
func (c *compiler) popAddress(at ast.Node, t types.Type) place {
	return place{t, c.pop(at, types.Typ[types.Uintptr]).register, true, 0}
}

// scope returns a function that frees the registers taken from now on.
func (c *compiler) scope() func() {
	taken := c.taken
	return func() { c.taken = taken }
}

// push puts a value on the stack; for a composite value, its address.
func (c *compiler) push(p place) {
	switch {
	case !p.inMemory:
		c.Op("Get %s", p.register)
	case c.composite(p.of):
		c.pushAddress(p)
	default:
		c.Op("Get %s; I32WrapI64; %sLoad%s $%d", p.register, c.classOf(p.of), c.narrow(p.of, "U"), p.offset)
	}
}

func (c *compiler) pushAddress(p place) {
	if p.offset == 0 {
		c.Op("Get %s", p.register)
	} else {
		c.Op("Get %s; I64Const $%d; I64Add", p.register, p.offset)
	}
}

// narrow returns the ending of the load or store of a short integer.
func (c *compiler) narrow(t types.Type, suffix string) string {
	if c.classOf(t) != i64 || c.sizeOf(t) == 8 {
		return ""
	}
	return fmt.Sprint(8*c.sizeOf(t), suffix)
}

// store writes what value pushes.
func (c *compiler) store(p place, value func()) {
	if !p.inMemory {
		value()
		c.Op("Set %s", p.register)
		return
	}
	c.Op("Get %s; I32WrapI64", p.register)
	value()
	c.Op("%sStore%s $%d", c.classOf(p.of), c.narrow(p.of, ""), p.offset)
}

func (c *compiler) copy(to, from place) {
	if !c.composite(to.of) {
		c.store(to, func() { c.push(from) })
		return
	}
	for offset := int64(0); offset < c.sizeOf(to.of); offset += 8 {
		c.copy(to.word(offset), from.word(offset))
	}
}

// word returns 8 bytes of memory as an integer. A slice has its start at offset 0 and its length at 8.
func (p place) word(offset int64) place {
	return place{types.Typ[types.Int64], p.register, true, p.offset + offset}
}

// locate returns where an expression's value lies, putting it in a register if it lies nowhere.
func (c *compiler) locate(e ast.Expr) place {
	t := c.info.TypeOf(e)
	if c.info.Types[e].Value == nil {
		switch e := ast.Unparen(e).(type) {
		case *ast.Ident:
			if p, ok := c.variables[c.info.Uses[e]]; ok {
				return p
			}
			c.refuse(e, "global variable")
		case *ast.StarExpr:
			c.expression(e.X)
			return c.popAddress(e, t)
		case *ast.SelectorExpr:
			whole := c.follow(e.X)
			fields := slices.Collect(c.underlying(whole.of).(*types.Struct).Fields())
			return c.fieldsAt(whole, fields)[c.info.Uses[e.Sel].(*types.Var)]
		case *ast.IndexExpr:
			free := c.scope()
			c.pushElement(c.follow(e.X), t, func() { c.expression(e.Index) })
			free()
			return c.popAddress(e, t)
		}
	}
	c.expression(e)
	return c.pop(e, t)
}

// follow is locate, through a pointer if there is one.
func (c *compiler) follow(e ast.Expr) place {
	if pointer, ok := c.underlying(c.info.TypeOf(e)).(*types.Pointer); ok {
		c.expression(e)
		return c.popAddress(e, pointer.Elem())
	}
	return c.locate(e)
}

// pushElement pushes the address of an element of an array or slice.
func (c *compiler) pushElement(list place, element types.Type, index func()) {
	if _, ok := c.underlying(list.of).(*types.Slice); ok {
		list = list.word(0)
	}
	c.push(list)
	index()
	c.Op("I64Const $%d; I64Mul; I64Add", c.sizeOf(element))
}
