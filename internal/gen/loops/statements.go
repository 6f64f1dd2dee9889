package loops

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// function prints a loop whose parameters and results lie in the struct that its one argument points to.
func (c *compiler) function(function *ast.FuncDecl) {
	signature := c.info.Defs[function.Name].Type().(*types.Signature)
	c.Op("I64Load frame+0(FP)")
	results := slices.Collect(signature.Results().Variables())
	frame := c.fieldsAt(c.popAddress(function, nil), append(slices.Collect(signature.Params().Variables()), results...))
	for variable, p := range frame {
		c.variables[variable] = p
	}
	for _, result := range results {
		c.results = append(c.results, frame[result])
	}
	if !c.block(function.Body, false) {
		c.Op("RET")
	}
}

// block reports whether the statements end in a return. Inlined, that leaves its value on the stack.
func (c *compiler) block(block *ast.BlockStmt, inlined bool) bool {
	defer c.scope()()
	for _, statement := range block.List {
		switch s := statement.(type) {
		case *ast.AssignStmt:
			c.assign(s)
		case *ast.IncDecStmt:
			c.update(s.X, map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok], func() { c.Op("I64Const $1") })
		case *ast.ExprStmt:
			c.expression(s.X)
		case *ast.RangeStmt:
			c.loop(s)
		case *ast.IfStmt:
			if c.branch(s, inlined) {
				return true
			}
		case *ast.ReturnStmt:
			c.leave(s, inlined)
			return true
		default:
			c.refuse(s, "statement")
		}
	}
	return false
}

func (c *compiler) leave(s *ast.ReturnStmt, inlined bool) {
	if inlined {
		c.expression(s.Results[0])
		return
	}
	for i, result := range s.Results {
		c.store(c.results[i], func() { c.expression(result) })
	}
	c.Op("RET")
}

// branch prints an if. Of one on the width it prints only the side that applies, and reports whether that returns.
func (c *compiler) branch(s *ast.IfStmt, inlined bool) bool {
	if holds, known := c.widthTest(s.Cond); known {
		if holds {
			return c.block(s.Body, inlined)
		}
		return s.Else != nil && c.block(s.Else.(*ast.BlockStmt), inlined)
	}
	if s.Init != nil || s.Else != nil {
		c.refuse(s, "if")
	}
	c.expression(s.Cond)
	c.Op("I32WrapI64; If")
	if c.block(s.Body, inlined) && inlined {
		c.refuse(s, "early return")
	}
	c.Op("End")
	return false
}

// widthTest decides unsafe.Sizeof(x) == n.
func (c *compiler) widthTest(condition ast.Expr) (holds, known bool) {
	test, ok := condition.(*ast.BinaryExpr)
	if !ok || test.Op != token.EQL {
		return false, false
	}
	call, ok := test.X.(*ast.CallExpr)
	if !ok || types.ExprString(call.Fun) != "unsafe.Sizeof" {
		return false, false
	}
	size, _ := constant.Int64Val(c.info.Types[test.Y].Value)
	return c.sizeOf(c.info.TypeOf(call.Args[0])) == size, true
}

func (c *compiler) loop(s *ast.RangeStmt) {
	defer c.scope()()
	list := c.locate(s.X)
	slice, ok := c.underlying(list.of).(*types.Slice)
	if !ok || s.Tok != token.DEFINE {
		c.refuse(s, "loop")
	}
	c.Op("I64Const $0")
	index := c.pop(s, types.Typ[types.Int])
	c.variables[c.info.Defs[s.Key.(*ast.Ident)]] = index
	c.push(list.word(8))
	c.Op("I32WrapI64; If; Loop")
	if s.Value != nil {
		c.pushElement(list, slice.Elem(), func() { c.push(index) })
		c.push(c.popAddress(s, slice.Elem()))
		c.variables[c.info.Defs[s.Value.(*ast.Ident)]] = c.pop(s, slice.Elem())
	}
	c.block(s.Body, false)
	c.Op("Get %[1]s; I64Const $1; I64Add; Tee %[1]s", index.register)
	c.push(list.word(8))
	c.Op("I64LtS; BrIf $0; End; End")
}

func (c *compiler) assign(s *ast.AssignStmt) {
	switch {
	case len(s.Lhs) != len(s.Rhs):
		c.refuse(s, "assignment")
	case s.Tok == token.DEFINE:
		for i, name := range s.Lhs {
			variable := c.info.Defs[name.(*ast.Ident)]
			if variable == nil || c.composite(variable.Type()) {
				c.refuse(s, "declaration")
			}
			c.expression(s.Rhs[i])
			c.variables[variable] = c.pop(s, variable.Type())
		}
	case s.Tok == token.ASSIGN:
		defer c.scope()()
		var targets, values []place
		for i, target := range s.Lhs {
			targets = append(targets, c.locate(target))
			c.expression(s.Rhs[i])
			values = append(values, c.popValue(s, targets[i].of))
		}
		for i, target := range targets {
			c.copy(target, values[i])
		}
	default:
		c.update(s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, func() { c.expression(s.Rhs[0]) })
	}
}

// popValue undoes push.
func (c *compiler) popValue(at ast.Node, t types.Type) place {
	if c.composite(t) {
		return c.popAddress(at, t)
	}
	return c.pop(at, t)
}

func (c *compiler) update(target ast.Expr, op token.Token, operand func()) {
	defer c.scope()()
	p := c.locate(target)
	c.store(p, func() {
		c.push(p)
		operand()
		c.operate(target, op, p.of)
	})
}
