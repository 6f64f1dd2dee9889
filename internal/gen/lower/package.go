// Package lower reads the Go source of the formulas and turns each marked function into an ir.Kernel.
package lower

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"

	"github.com/xgeval/xgeval/internal/gen/ir"
)

const directive = "//xgeval:"

// source is the parsed and type-checked package.
type source struct {
	positions *token.FileSet
	info      *types.Info
	functions map[string]*ast.FuncDecl
	tables    map[string]ast.Expr // package-level variables
	marked    []*ast.FuncDecl
}

// refusal carries an error out of the recursion over the syntax tree.
type refusal struct{ error }

// Package returns the kernels of the package in a directory, at each width they exist for.
func Package(directory string) (kernels []*ir.Kernel, err error) {
	src, err := read(directory)
	if err != nil {
		return nil, err
	}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case refusal:
			err = failure.error
		default:
			panic(failure)
		}
	}()
	for _, function := range src.marked {
		if function.Type.TypeParams != nil {
			kernels = append(kernels, src.kernel(function, ir.F32))
		}
		kernels = append(kernels, src.kernel(function, ir.F64))
	}
	return kernels, nil
}

func read(directory string) (*source, error) {
	src := &source{
		positions: token.NewFileSet(),
		info:      &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{}},
		functions: map[string]*ast.FuncDecl{},
		tables:    map[string]ast.Expr{},
	}
	paths, err := filepath.Glob(filepath.Join(directory, "*.go"))
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(src.positions, path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
		ast.Inspect(file, src.index)
	}
	config := types.Config{Importer: importer.ForCompiler(src.positions, "source", nil)}
	_, err = config.Check("formula", src.positions, files, src.info)
	return src, err
}

func (src *source) index(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.FuncDecl:
		src.functions[node.Name.Name] = node
		if kindOf(node) != "" {
			src.marked = append(src.marked, node)
		}
		return false
	case *ast.ValueSpec:
		if len(node.Values) == 1 {
			src.tables[node.Names[0].Name] = node.Values[0]
		}
	}
	return true
}

func kindOf(function *ast.FuncDecl) ir.Kind {
	if function.Doc == nil {
		return ""
	}
	kind, found := strings.CutPrefix(function.Doc.List[len(function.Doc.List)-1].Text, directive)
	if !found {
		return ""
	}
	return ir.Kind(kind)
}

func (src *source) refuse(at ast.Node, format string, args ...any) {
	panic(refusal{fmt.Errorf("%s: %s", src.positions.Position(at.Pos()), fmt.Sprintf(format, args...))})
}

func (src *source) kernel(function *ast.FuncDecl, width ir.Type) *ir.Kernel {
	k := &ir.Kernel{
		Name: function.Name.Name, Doc: function.Doc.Text(), Kind: kindOf(function),
		Generic: function.Type.TypeParams != nil, Width: width,
	}
	if k.Kind != ir.Loss && k.Kind != ir.Map && k.Kind != ir.Sum {
		src.refuse(function, "unknown directive %s%s", directive, k.Kind)
	}
	f := frame{source: src, builder: new(builder), width: width}
	var args []value
	for _, group := range function.Type.Params.List {
		// A loss reads at least two columns, the first of which may be a row with a type of its own.
		isSetting := k.Kind == ir.Loss && len(k.Columns) >= 2
		if k.Kind != ir.Loss && len(k.Columns) > 0 {
			isSetting = types.ExprString(group.Type) == types.ExprString(function.Type.Params.List[0].Type)
		}
		for _, name := range group.Names {
			column := ir.Column{Name: name.Name, Type: width}
			if _, column.Row = group.Type.(*ast.ArrayType); !column.Row {
				column.Type = f.typeOf(group.Type)
			}
			if isSetting {
				args = append(args, uniform(ir.Instr{Op: ir.Setting, Type: width, Index: len(k.Settings)}))
				k.Settings = append(k.Settings, name.Name)
				continue
			}
			args = append(args, f.define(ir.Instr{Op: ir.Load, Type: column.Type, Index: len(k.Columns)}))
			k.Columns = append(k.Columns, column)
		}
	}
	result := f.inline(function, width, args)[0]
	if k.Kind == ir.Sum {
		f.requireRounded(function, result)
	}
	k.Result = f.use(f.convert(result, k.Output()))
	k.Body = f.body
	k.Prune()
	return k
}
