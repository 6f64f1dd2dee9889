// Command gen writes every generated kernel of the project. Run it with `make generate`.
package main

import (
	"log"
	"maps"
	"os"
	"path/filepath"

	"github.com/xgeval/xgeval/internal/gen/emit"
	"github.com/xgeval/xgeval/internal/gen/source"
	"github.com/xgeval/xgeval/internal/gen/trees"
)

// root is the repository, seen from this module.
const root = "../.."

var generators = []func(root string) (source.Files, error){
	emit.Formulas,
	trees.Generate,
}

func generate() (source.Files, error) {
	all := source.Files{}
	for _, generator := range generators {
		files, err := generator(root)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, files)
	}
	return all, nil
}

func main() {
	files, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	for path, content := range files {
		if err := os.WriteFile(filepath.Join(root, path), content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
