package xgbeam

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"sync"
	"weak"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local" // plain paths

	"github.com/xgeval/xgeval"
	"github.com/xgeval/xgeval/predict"
)

// ModelOptions say what a model file cannot. The zero value suits most models.
type ModelOptions struct {
	// Iterations is "A:B" for rounds A to B−1, "best" or "all". Empty does as the class that saved the model would.
	Iterations string
	// Missing points to the value that meant missing in training. NaN is missing in any case.
	Missing *float32
}

// Model refers to a model file that every worker can read. It can be a field of your own DoFn.
type Model struct {
	file      modelFile
	predictor *predict.Predictor
}

// modelFile is what travels. The model itself does not, as runners limit the size of a job to a few megabytes.
type modelFile struct {
	Path, Digest string
	Iterations   string
	MissingBits  uint32 // JSON has no NaN or infinity
}

// LoadModel reads a model from any of Beam's file systems. Workers read it again, and refuse it if it has changed.
func LoadModel(ctx context.Context, path string, o ModelOptions) (*Model, error) {
	missing := float32(math.NaN())
	if o.Missing != nil {
		missing = *o.Missing
	}
	m := &Model{file: modelFile{Path: path, Iterations: o.Iterations, MissingBits: math.Float32bits(missing)}}
	var err error
	if m.predictor, m.file.Digest, err = m.file.load(ctx); err != nil {
		return nil, err
	}
	return m, nil
}

func (f modelFile) load(ctx context.Context) (_ *predict.Predictor, digest string, err error) {
	rounds, err := predict.ParseRange(f.Iterations)
	if err != nil {
		return nil, "", err
	}
	fs, err := filesystem.New(ctx, f.Path)
	if err != nil {
		return nil, "", err
	}
	defer fs.Close()
	content, err := fs.OpenRead(ctx, f.Path)
	if err != nil {
		return nil, "", err
	}
	defer content.Close()
	hash := sha256.New()
	p, err := xgeval.ReadModel(io.TeeReader(content, hash), xgeval.ModelOptions{Range: rounds, Missing: new(math.Float32frombits(f.MissingBits))})
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", f.Path, err)
	}
	return p, fmt.Sprintf("%x", hash.Sum(nil)), nil
}

// loaded lets the many DoFns of a worker share one copy of a model, for as long as any uses it.
var loaded = struct {
	sync.Mutex
	predictors map[modelFile]weak.Pointer[predict.Predictor]
}{predictors: map[modelFile]weak.Pointer[predict.Predictor]{}}

// Predictor returns the model, ready to use. In a DoFn, call it first from Setup.
func (m *Model) Predictor(ctx context.Context) (*predict.Predictor, error) {
	loaded.Lock()
	defer loaded.Unlock()
	if m.predictor == nil {
		m.predictor = loaded.predictors[m.file].Value()
	}
	if m.predictor == nil {
		p, digest, err := m.file.load(ctx)
		if err != nil {
			return nil, err
		}
		if digest != m.file.Digest {
			return nil, fmt.Errorf("%s has changed since the job was submitted", m.file.Path)
		}
		m.predictor, loaded.predictors[m.file] = p, weak.Make(p)
	}
	return m.predictor, nil
}

// MarshalJSON is how Beam sends the reference to workers.
func (m *Model) MarshalJSON() ([]byte, error) { return json.Marshal(m.file) }

// UnmarshalJSON reads what MarshalJSON wrote.
func (m *Model) UnmarshalJSON(text []byte) error {
	*m = Model{}
	return json.Unmarshal(text, &m.file)
}
