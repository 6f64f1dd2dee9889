// Package loops translates the scalar loops of the sort from Go to WebAssembly. Go's own compiler sends every
// jump through a dispatch table there, which makes a tight loop about three times slower than a structured one.
//
// A loops.go file may use integers and floats, indexing, fields, pointers, range over a slice, if without else,
// min and max, and functions that end in their only return. Indices are not checked, a shift counts modulo 64,
// and every type parameter is the float type. Anything else is refused with its line.
package loops

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/printer"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"strings"

	"github.com/xgeval/xgeval/internal/gen/source"
)

const module = "github.com/xgeval/xgeval/"

// folders hold a loops.go each. A later one may use an earlier one.
var folders = []string{"internal/scoresort", "internal/curve"}

// program is the type-checked source.
type program struct {
	positions *token.FileSet
	info      *types.Info
	packages  map[string]*types.Package
	functions map[types.Object]*ast.FuncDecl
}

// refusal carries an error out of the recursion over the syntax tree.
type refusal struct{ error }

// Generate returns, for each loops.go, its assembly and the Go functions that stand in for it.
func Generate(root string) (source.Files, error) { return generate(root, folders) }

func generate(root string, folders []string) (files source.Files, err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case refusal:
			err = failure.error
		default:
			panic(failure)
		}
	}()
	p := &program{token.NewFileSet(), &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}, map[string]*types.Package{}, map[types.Object]*ast.FuncDecl{}}
	files = source.Files{}
	for _, folder := range folders {
		file, err := p.read(root, folder)
		if err != nil {
			return nil, err
		}
		files[path.Join(folder, "loops_wasm.go")], files[path.Join(folder, "loops_wasm.s")] = p.translate(file)
	}
	return files, nil
}

// Import gives only what loops may call. Errors that follow from the other imports do not touch them.
func (p *program) Import(name string) (*types.Package, error) {
	if name == "math" || name == "unsafe" {
		return importer.ForCompiler(p.positions, "source", nil).Import(name)
	}
	if known := p.packages[name]; known != nil {
		return known, nil
	}
	return nil, errors.ErrUnsupported
}

// read checks the package in a folder and returns its loops.go.
func (p *program) read(root, folder string) (loops *ast.File, err error) {
	listing, err := build.ImportDir(filepath.Join(root, folder), 0)
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, name := range listing.GoFiles {
		file, err := parser.ParseFile(p.positions, filepath.Join(listing.Dir, name), nil, 0)
		if err != nil {
			return nil, err
		}
		if files = append(files, file); name == "loops.go" {
			loops = file
		}
	}
	config := types.Config{Importer: p, Error: func(error) {}}
	p.packages[module+folder], _ = config.Check(module+folder, p.positions, files, p.info)
	for _, file := range files {
		for _, function := range functionsOf(file) {
			p.functions[p.info.Defs[function.Name]] = function
		}
	}
	return loops, nil
}

func functionsOf(file *ast.File) (functions []*ast.FuncDecl) {
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			functions = append(functions, function)
		}
	}
	return functions
}

func (p *program) translate(file *ast.File) (stubs, assembly []byte) {
	g, a := source.New(source.WasmAssembly), source.New(source.WasmAssembly)
	g.Line("package %s\n\nimport \"unsafe\"", file.Name)
	a.Line(`#include "textflag.h"`)
	for _, function := range functionsOf(file) {
		p.printStub(g, function)
		for _, width := range []int64{4, 8} {
			a.Line("\nTEXT ·%s%d(SB), NOSPLIT, $0-8", function.Name, 8*width)
			(&compiler{program: p, File: a, width: width, variables: map[types.Object]place{}}).function(function)
		}
	}
	return g.Go(), a.Bytes()
}

// printStub prints a function that puts its parameters and results in a struct, for the assembly to work on.
func (p *program) printStub(g *source.File, function *ast.FuncDecl) {
	var header bytes.Buffer
	_ = printer.Fprint(&header, p.positions, &ast.FuncDecl{Name: function.Name, Type: function.Type})
	signature := p.info.Defs[function.Name].Type().(*types.Signature)
	spell := func(v *types.Var) string { return types.TypeString(v.Type(), types.RelativeTo(v.Pkg())) }
	var fields, values, results []string
	for v := range signature.Params().Variables() {
		fields, values = append(fields, v.Name()+" "+spell(v)), append(values, v.Name())
	}
	for v := range signature.Results().Variables() {
		name := fmt.Sprint("result", len(results))
		fields, values, results = append(fields, name+" "+spell(v)), append(values, "0"), append(results, "frame."+name)
	}
	g.Line("\n%s {\nframe := struct {\n%s\n}{%s}", &header, strings.Join(fields, "\n"), strings.Join(values, ", "))
	g.Line("if unsafe.Sizeof(F(0)) == 4 {\n%[1]s32(unsafe.Pointer(&frame))\n} else {\n%[1]s64(unsafe.Pointer(&frame))\n}", function.Name)
	if results != nil {
		g.Line("return %s", strings.Join(results, ", "))
	}
	g.Line("}\n\n//go:noescape\nfunc %[1]s32(frame unsafe.Pointer)\n\n//go:noescape\nfunc %[1]s64(frame unsafe.Pointer)", function.Name)
}

func (p *program) refuse(at ast.Node, what string) {
	panic(refusal{fmt.Errorf("%s: cannot translate this %s", p.positions.Position(at.Pos()), what)})
}
