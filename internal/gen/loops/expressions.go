package loops

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

var arithmetic = map[token.Token]string{
	token.ADD: "Add", token.SUB: "Sub", token.MUL: "Mul", token.AND: "And", token.OR: "Or", token.XOR: "Xor",
	token.SHL: "Shl", token.SHR: "Shr",
}

var comparisons = map[token.Token]string{
	token.EQL: "Eq", token.NEQ: "Ne", token.LSS: "Lt", token.LEQ: "Le", token.GTR: "Gt", token.GEQ: "Ge",
}

// intrinsics are the functions whose bodies are not read. A boolean already is 0 or 1.
var intrinsics = map[string]string{
	"Float32bits": "I32ReinterpretF32; I64ExtendI32U", "Float64bits": "I64ReinterpretF64", "OneIf": "",
}

var conversions = map[[2]class]string{
	{f32, f64}: "F64PromoteF32", {f64, f32}: "F32DemoteF64", {f64, i64}: "I64TruncSatF64S", {i64, f64}: "F64ConvertI64S",
}

// expression pushes a value.
func (c *compiler) expression(e ast.Expr) {
	defer c.scope()()
	if known := c.info.Types[e]; known.Value != nil {
		c.constant(known)
		return
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident, *ast.StarExpr, *ast.SelectorExpr, *ast.IndexExpr:
		c.push(c.locate(e))
	case *ast.BinaryExpr:
		c.expression(e.X)
		c.expression(e.Y)
		c.operate(e, e.Op, c.info.TypeOf(e.X))
	case *ast.UnaryExpr:
		if e.Op != token.AND {
			c.refuse(e, "operator")
		}
		c.addressOf(e.X)
	case *ast.CallExpr:
		c.call(e)
	default:
		c.refuse(e, "expression")
	}
}

func (c *compiler) addressOf(e ast.Expr) {
	defer c.scope()()
	p := c.locate(e)
	if !p.inMemory {
		c.refuse(e, "address of a local variable")
	}
	c.pushAddress(p)
}

func (c *compiler) constant(known types.TypeAndValue) {
	if k := c.classOf(known.Type); k != i64 {
		value, _ := constant.Float64Val(known.Value)
		c.Op("%sConst $(%#g)", k, value)
		return
	}
	value, _ := constant.Int64Val(constant.ToInt(known.Value))
	if large, fits := constant.Uint64Val(constant.ToInt(known.Value)); fits {
		value = int64(large)
	}
	c.Op("I64Const $%d", value)
}

func (c *compiler) operate(at ast.Node, op token.Token, t types.Type) {
	k, sign := c.classOf(t), ""
	if k == i64 && (op == token.SHR || op != token.EQL && op != token.NEQ && comparisons[op] != "") {
		sign = map[bool]string{true: "U", false: "S"}[c.unsigned(t)]
	}
	switch {
	case comparisons[op] != "":
		c.Op("%s%s%s; I64ExtendI32U", k, comparisons[op], sign)
	case arithmetic[op] != "":
		c.Op("%s%s%s", k, arithmetic[op], sign)
		if op == token.ADD || op == token.SUB || op == token.MUL || op == token.SHL {
			c.wrap(at, t)
		}
	default:
		c.refuse(at, "operator")
	}
}

// wrap cuts a short integer to its size.
func (c *compiler) wrap(at ast.Node, t types.Type) {
	if c.narrow(t, "") == "" {
		return
	}
	if !c.unsigned(t) {
		c.refuse(at, "short signed integer")
	}
	c.Op("I64Const $%d; I64And", 1<<(8*c.sizeOf(t))-1)
}

func (c *compiler) call(e *ast.CallExpr) {
	if c.info.Types[e.Fun].IsType() {
		c.convert(e.Args[0], c.info.TypeOf(e))
		return
	}
	name, _ := e.Fun.(*ast.Ident)
	selector, _ := e.Fun.(*ast.SelectorExpr)
	if selector != nil {
		name = selector.Sel
	}
	callee, _ := c.info.Uses[name].(*types.Func)
	switch {
	case name == nil:
		c.refuse(e, "call")
	case name.Name == "len":
		c.push(c.locate(e.Args[0]).word(8))
	case (name.Name == "min" || name.Name == "max") && len(e.Args) == 2 && c.classOf(c.info.TypeOf(e)) == i64:
		a, b := c.locate(e.Args[0]), c.locate(e.Args[1])
		for _, p := range []place{a, b, a, b} {
			c.push(p)
		}
		c.operate(e, map[string]token.Token{"min": token.LSS, "max": token.GTR}[name.Name], c.info.TypeOf(e))
		c.Op("I32WrapI64; Select")
	case callee != nil && c.isIntrinsic(callee):
		c.expression(e.Args[0])
		if code := intrinsics[callee.Name()]; code != "" {
			c.Op("%s", code)
		}
	case callee != nil && c.functions[callee.Origin()] != nil:
		c.inline(e, callee.Origin())
	default:
		c.refuse(e, "call")
	}
}

func (c *compiler) isIntrinsic(function *types.Func) bool {
	_, ok := intrinsics[function.Name()]
	return ok
}

func (c *compiler) convert(e ast.Expr, to types.Type) {
	from := c.info.TypeOf(e)
	c.expression(e)
	pair := [2]class{c.classOf(from), c.classOf(to)}
	switch {
	case pair[0] == pair[1]:
	case conversions[pair] == "" || c.unsigned(from) || c.unsigned(to):
		c.refuse(e, "conversion")
	default:
		c.Op("%s", conversions[pair])
	}
	c.wrap(e, to)
}

// inline prints the body of a function in place. A composite argument is not copied.
func (c *compiler) inline(e *ast.CallExpr, callee *types.Func) {
	var parameters []*types.Var
	if receiver := callee.Signature().Recv(); receiver != nil {
		parameters = append(parameters, receiver)
		free := c.scope()
		c.pushAddress(c.follow(e.Fun.(*ast.SelectorExpr).X))
		free()
	}
	for i, argument := range e.Args {
		parameters = append(parameters, callee.Signature().Params().At(i))
		c.expression(argument)
	}
	for i := len(parameters) - 1; i >= 0; i-- {
		c.variables[parameters[i]] = c.popValue(e, parameters[i].Type())
	}
	c.block(c.functions[callee].Body, true)
}
