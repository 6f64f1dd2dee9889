package wasm

import (
	"context"
	_ "embed"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

//go:embed xgeval.wasm
var module []byte

// A program is the compiled module. It lasts as long as the process, so that opening a back end is cheap.
type program struct {
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
}

var programs = struct {
	sync.Mutex
	byCacheDir map[string]*program
}{byCacheDir: map[string]*program{}}

func programFor(cacheDir string) (p *program, err error) {
	programs.Lock()
	defer programs.Unlock()
	if p = programs.byCacheDir[cacheDir]; p != nil {
		return p, nil
	}
	if cacheDir == "" {
		p, err = compileWithUsersCache()
	} else {
		p, err = compileWithCache(cacheDir)
	}
	if err == nil {
		programs.byCacheDir[cacheDir] = p
	}
	return p, err
}

// compileWithUsersCache does without a cache that nobody asked for, if that is unusable.
func compileWithUsersCache() (*program, error) {
	if dir, err := os.UserCacheDir(); err == nil {
		if p, err := compileWithCache(filepath.Join(dir, "xgeval", "wazero")); err == nil {
			return p, nil
		}
	}
	return compile(wazero.NewRuntimeConfig())
}

func compileWithCache(dir string) (*program, error) {
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return nil, err
	}
	return compile(wazero.NewRuntimeConfig().WithCompilationCache(cache))
}

func compile(config wazero.RuntimeConfig) (p *program, err error) {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		return nil, errors.New("arrays are copied as they are, which needs a little-endian machine")
	}
	ctx := context.Background()
	p = &program{runtime: wazero.NewRuntimeWithConfig(ctx, config)}
	if _, err = wasi_snapshot_preview1.Instantiate(ctx, p.runtime); err == nil {
		err = provideImports(ctx, p.runtime)
	}
	if err == nil {
		p.compiled, err = p.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), module)
	}
	if err != nil {
		return nil, errors.Join(err, p.runtime.Close(ctx))
	}
	return p, nil
}
