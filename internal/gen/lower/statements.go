package lower

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"

	"github.com/xgeval/xgeval/internal/gen/ir"
)

// worthSkipping is the number of instructions from which a branch pays for testing whether any lane takes it.
const worthSkipping = 24

// frame is one inlined call.
type frame struct {
	*source
	*builder
	width ir.Type // what F stands for
}

// variables holds the locals of a frame by name.
type variables map[string]value

// inline returns the results of calling a function with F as the given width.
func (f frame) inline(function *ast.FuncDecl, width ir.Type, args []value) []value {
	f.width = width
	vars := variables{}
	for _, group := range function.Type.Params.List {
		for _, name := range group.Names {
			vars[name.Name], args = args[0], args[1:]
		}
	}
	for _, group := range function.Type.Results.List {
		for _, name := range group.Names {
			vars[name.Name] = number(f.typeOf(group.Type), 0)
		}
	}
	return f.block(function.Body.List, vars)
}

// block runs statements and returns the function's results, or nil if they end without a return.
func (f frame) block(statements []ast.Stmt, vars variables) []value {
	for i, statement := range statements {
		switch s := statement.(type) {
		case *ast.ReturnStmt:
			if len(s.Results) == 0 {
				f.refuse(s, "name the results")
			}
			return f.list(s.Results, vars)
		case *ast.AssignStmt:
			f.assign(s, vars)
		case *ast.IncDecStmt:
			old := f.single(s.X, vars)
			op := map[token.Token]ir.Op{token.INC: ir.Add, token.DEC: ir.Sub}[s.Tok]
			f.requireRounded(s, old)
			vars[s.X.(*ast.Ident).Name] = f.arithmetic(op, old, number(old.typ, 1))
		case *ast.IfStmt:
			if results := f.branch(s, statements[i+1:], vars); results != nil {
				return results
			}
		case *ast.RangeStmt:
			f.loop(s, vars)
		default:
			if d, ok := s.(*ast.DeclStmt); !ok || d.Decl.(*ast.GenDecl).Tok != token.CONST {
				f.refuse(s, "this kind of statement is not supported")
			}
		}
	}
	return nil
}

func (f frame) assign(s *ast.AssignStmt, vars variables) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		f.refuse(s, "write %s as a plain assignment", s.Tok)
	}
	for i, v := range f.list(s.Rhs, vars) {
		name, ok := s.Lhs[i].(*ast.Ident)
		if !ok {
			f.refuse(s, "only variables can be assigned to")
		}
		vars[name.Name] = v
	}
}

// branch computes both sides of an if and selects between them. If the first side returns, the rest of the
// function is the other side and its results are returned.
func (f frame) branch(s *ast.IfStmt, rest []ast.Stmt, vars variables) []value {
	if s.Init != nil {
		f.refuse(s, "declare variables before the if")
	}
	condition := f.single(s.Cond, vars)
	taken, start := maps.Clone(vars), len(f.body)
	results := f.side(s.Body.List, taken, vars)
	middle := len(f.body)
	var others []value
	switch {
	case results != nil && s.Else == nil:
		others = f.block(rest, vars)
	case s.Else != nil:
		statements := []ast.Stmt{s.Else}
		if block, ok := s.Else.(*ast.BlockStmt); ok {
			statements = block.List
		}
		outer := maps.Clone(vars)
		others = f.side(statements, vars, outer)
	}
	if len(results) != len(others) {
		f.refuse(s, "either every path through this if returns, or none")
	}
	f.guard(condition, start, middle, results != nil)

	for i := range results {
		results[i] = f.choose(s, condition, results[i], others[i])
	}
	if results == nil {
		for _, name := range slices.Sorted(maps.Keys(vars)) {
			if v, shared := taken[name]; shared {
				vars[name] = f.choose(s, condition, v, vars[name])
			}
		}
	}
	return results
}

// side runs one side of an if. Variables are known by name alone, so none may hide an outer one.
func (f frame) side(statements []ast.Stmt, vars, outer variables) []value {
	for _, statement := range statements {
		if s, ok := statement.(*ast.AssignStmt); ok && s.Tok == token.DEFINE {
			for _, name := range s.Lhs {
				if _, hides := outer[name.(*ast.Ident).Name]; hides {
					f.refuse(name, "%s hides a variable of the same name", name)
				}
			}
		}
	}
	return f.block(statements, vars)
}

// guard lets vector code skip either side, which start at start and middle, when no lane takes it. A costly
// side opposite a trivial return is the common path behind an input check, and is left alone.
func (f frame) guard(condition value, start, middle int, returns bool) {
	taken, other := slices.Clone(f.body[start:middle]), slices.Clone(f.body[middle:])
	if min(len(taken), len(other)) < worthSkipping && (returns || max(len(taken), len(other)) < 4*worthSkipping) {
		return
	}
	f.body = f.body[:start]
	for i, side := range [][]ir.Instr{taken, other} {
		if len(side) < worthSkipping {
			f.body = append(f.body, side...)
			continue
		}
		if i == 1 {
			condition = f.arithmetic(ir.Not, condition)
		}
		f.mark(ir.If, condition.id)
		f.body = append(f.body, side...)
		f.mark(ir.EndIf)
	}
}

func (f frame) choose(at ast.Node, condition, a, b value) value {
	if same(a, b) {
		return a
	}
	if a.typ.Mask || condition.typ.Bytes != a.typ.Bytes {
		f.refuse(at, "an if can choose only between numbers of the width that its condition compares")
	}
	// Choosing on the negation of a mask is choosing the other way round.
	for _, instr := range f.body {
		if instr.Result == condition.id && instr.Op == ir.Not {
			condition.id, a, b = instr.Args[0], b, a
			break
		}
	}
	chosen := f.apply(ir.Select, a.typ, condition, a, b)
	chosen.fusable = a.fusable || b.fusable
	return chosen
}

// loop lowers "for _, x := range row". Every variable that the body assigns gets a register of its own.
func (f frame) loop(s *ast.RangeStmt, vars variables) {
	key, _ := s.Key.(*ast.Ident)
	element, ok := s.Value.(*ast.Ident)
	if !ok || key.Name != "_" {
		f.refuse(s, "a loop must have the form: for _, x := range row")
	}
	var carried []string
	for _, name := range assignedIn(s.Body) {
		if old, outer := vars[name]; outer && !slices.Contains(carried, name) {
			carried = append(carried, name)
			vars[name] = f.arithmetic(ir.Copy, old)
		}
	}
	f.mark(ir.Loop)
	start := len(f.body)
	inner := maps.Clone(vars)
	inner[element.Name] = f.apply(ir.LoadRow, f.typeOf(s.X))
	if f.side(s.Body.List, inner, vars) != nil {
		f.refuse(s, "a loop cannot return")
	}
	for _, name := range carried {
		if slices.ContainsFunc(carried, func(other string) bool { return same(inner[name], vars[other]) }) {
			f.refuse(s, "%s only copies a variable that the loop changes", name)
		}
		from := f.use(inner[name])
		f.body = append(f.body, ir.Instr{Op: ir.Copy, Type: vars[name].typ, Result: vars[name].id, Args: []ir.Value{from}})
	}
	f.body = append(f.body[:start], updateInPlace(f.body[start:])...)
	f.mark(ir.EndLoop)
}

// updateInPlace drops each copy of a loop's body whose source can be computed straight into its destination.
func updateInPlace(body []ir.Instr) []ir.Instr {
	for at := len(body) - 1; at >= 0 && body[at].Op == ir.Copy; at-- {
		from, to := body[at].Args[0], body[at].Result
		rest := slices.Delete(slices.Clone(body), at, at+1)
		made := slices.IndexFunc(rest, func(in ir.Instr) bool { return in.Result == from })
		reads := func(in ir.Instr) bool { return slices.Contains(in.Args, from) || slices.Contains(in.Args, to) }
		if made >= 0 && rest[made].Op != ir.LoadRow && !slices.ContainsFunc(rest[made+1:], reads) {
			body, rest[made].Result = rest, to
		}
	}
	return body
}

func assignedIn(body *ast.BlockStmt) (names []string) {
	ast.Inspect(body, func(node ast.Node) bool {
		var targets []ast.Expr
		switch s := node.(type) {
		case *ast.AssignStmt:
			targets = s.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{s.X}
		}
		for _, target := range targets {
			if name, ok := target.(*ast.Ident); ok {
				names = append(names, name.Name)
			}
		}
		return true
	})
	return names
}
