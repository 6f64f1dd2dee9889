package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/xgeval/xgeval/internal/gen/ir"
)

// primitives are the functions of formula/primitives.go that are one instruction.
var primitives = map[string]ir.Op{
	"sqrt": ir.Sqrt, "larger": ir.Larger, "smaller": ir.Smaller,
	"addBits": ir.AddBits, "subBits": ir.SubBits, "andBits": ir.AndBits, "xorBits": ir.XorBits,
	"shiftDown": ir.ShiftDown, "shiftUp": ir.ShiftUp,
}

var operators = map[token.Token]ir.Op{
	token.ADD: ir.Add, token.SUB: ir.Sub, token.MUL: ir.Mul, token.QUO: ir.Div, token.LAND: ir.And, token.LOR: ir.Or,
}

var comparisons = map[token.Token]ir.Op{
	token.LSS: ir.Less, token.GTR: ir.Less, token.LEQ: ir.LessEqual, token.GEQ: ir.LessEqual,
	token.EQL: ir.Equal, token.NEQ: ir.NotEqual,
}

func (f frame) typeOf(e ast.Expr) ir.Type { return f.resolve(e, f.info.TypeOf(e)) }

func (f frame) resolve(at ast.Node, t types.Type) ir.Type {
	switch t := t.(type) {
	case *types.TypeParam:
		return f.width
	case *types.Slice:
		return f.resolve(at, t.Elem())
	case *types.Basic:
		if t.Kind() == types.Float64 {
			return ir.F64
		}
	}
	f.refuse(at, "only F and float64 are supported, not %s", t)
	return ir.Type{}
}

func (f frame) list(expressions []ast.Expr, vars variables) (values []value) {
	for _, e := range expressions {
		if call, ok := e.(*ast.CallExpr); ok {
			values = append(values, f.call(call, vars)...)
		} else {
			values = append(values, f.single(e, vars))
		}
	}
	return values
}

func (f frame) single(e ast.Expr, vars variables) value {
	if f.info.Types[e].Value != nil {
		return f.constant(e, f.typeOf(e))
	}
	switch e := e.(type) {
	case *ast.Ident:
		if v, known := vars[e.Name]; known {
			return v
		}
	case *ast.ParenExpr:
		return f.single(e.X, vars)
	case *ast.CallExpr:
		return f.call(e, vars)[0]
	case *ast.BinaryExpr:
		return f.binary(e, f.single(e.X, vars), f.single(e.Y, vars))
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			return f.negate(f.single(e.X, vars))
		}
		if e.Op == token.NOT {
			return f.arithmetic(ir.Not, f.single(e.X, vars))
		}
	}
	f.refuse(e, "this kind of expression is not supported")
	return value{}
}

// constant rounds a constant expression once, straight to the type, as the compiler does.
func (f frame) constant(e ast.Expr, t ir.Type) value {
	exact := f.info.Types[e].Value
	if t == ir.F32 {
		x, _ := constant.Float32Val(exact)
		return number(t, float64(x))
	}
	x, _ := constant.Float64Val(exact)
	return number(t, x)
}

func (f frame) binary(e *ast.BinaryExpr, a, b value) value {
	if a.typ != b.typ {
		f.refuse(e, "conditions on numbers of different widths cannot be combined")
	}
	if op, ok := comparisons[e.Op]; ok && !a.typ.Mask {
		if e.Op == token.GTR || e.Op == token.GEQ {
			a, b = b, a
		}
		return f.apply(op, ir.Type{Bytes: a.typ.Bytes, Mask: true}, a, b)
	}
	op, ok := operators[e.Op]
	if !ok {
		f.refuse(e, "the operator %s is not supported here", e.Op)
	}
	if op == ir.Add || op == ir.Sub {
		f.requireRounded(e, a, b)
	}
	result := f.arithmetic(op, a, b)
	result.fusable = op == ir.Mul
	return result
}

func (f frame) requireRounded(at ast.Node, terms ...value) {
	for _, term := range terms {
		if term.fusable {
			f.refuse(at, "a product reaches this addition unconverted, so Go may fuse them: write F(a*b)")
		}
	}
}

func (f frame) convert(v value, to ir.Type) value {
	switch {
	case v.typ == to:
		v.fusable = false
		return v
	case to == ir.F64:
		return f.apply(ir.Widen, to, v)
	}
	return f.apply(ir.Narrow, to, v)
}

func (f frame) call(e *ast.CallExpr, vars variables) []value {
	if f.info.Types[e.Fun].IsType() {
		if f.info.Types[e.Args[0]].Value != nil {
			return []value{f.constant(e.Args[0], f.typeOf(e))}
		}
		return []value{f.convert(f.single(e.Args[0], vars), f.typeOf(e))}
	}
	callee := e.Fun
	if instantiated, ok := callee.(*ast.IndexExpr); ok {
		callee = instantiated.X
	}
	name, ok := callee.(*ast.Ident)
	if !ok || f.functions[name.Name] == nil {
		f.refuse(e, "a formula can call only functions of its own package")
	}
	width := ir.F64
	if instance, generic := f.info.Instances[name]; generic {
		width = f.resolve(e, instance.TypeArgs.At(0))
	}
	switch name.Name {
	case "pattern":
		bits, _ := constant.Uint64Val(f.info.Types[e.Args[width.Bytes/8]].Value)
		return []value{pattern(width, bits)}
	case "polynomial":
		return []value{f.polynomial(f.single(e.Args[0], vars), e.Args[1])}
	case "abs":
		return []value{f.arithmetic(ir.AndBits, f.single(e.Args[0], vars), pattern(width, signBit(width)-1))}
	}
	args := f.list(e.Args, vars)
	if op, primitive := primitives[name.Name]; primitive {
		result := f.arithmetic(op, args...)
		result.fusable = (op == ir.Larger || op == ir.Smaller) && (args[0].fusable || args[1].fusable)
		return []value{result}
	}
	return f.inline(f.functions[name.Name], width, args)
}

// longPolynomial is formula's constant of that name.
const longPolynomial = 8

// polynomial unrolls formula.polynomial over a table given as &name.
func (f frame) polynomial(x value, table ast.Expr) value {
	terms := f.coefficients(table, x.typ)
	step := func(sum, x, term value) value { return f.arithmetic(ir.Add, f.arithmetic(ir.Mul, sum, x), term) }
	if len(terms) < longPolynomial {
		sum := terms[0]
		for _, term := range terms[1:] {
			sum = step(sum, x, term)
		}
		return sum
	}
	square, high, low := f.arithmetic(ir.Mul, x, x), terms[0], terms[1]
	for _, term := range terms[2:] {
		high, low = low, step(high, square, term)
	}
	return step(high, x, low)
}

func (f frame) coefficients(table ast.Expr, t ir.Type) (terms []value) {
	wanted := map[ir.Type]string{ir.F32: "narrow", ir.F64: "wide"}[t]
	for _, field := range f.tables[table.(*ast.UnaryExpr).X.(*ast.Ident).Name].(*ast.CompositeLit).Elts {
		if field := field.(*ast.KeyValueExpr); field.Key.(*ast.Ident).Name == wanted {
			for _, term := range field.Value.(*ast.CompositeLit).Elts {
				terms = append(terms, f.constant(term, t))
			}
			return terms
		}
	}
	f.refuse(table, "the table has no %s coefficients", wanted)
	return nil
}
