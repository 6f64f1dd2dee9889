package model

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func TestFilesAsPeopleSaveThemGiveTheSameModel(t *testing.T) {
	for _, name := range []string{
		"cat_frame_unicode", "cat_frame_integers", "v1_0_dart", "v1_3_pruned", "gblinear_multiclass",
		"forest_vector_leaf", "v3_1_multi_target_vector_leaf", "early_stopping",
	} {
		clean := stored(t, name+"/model.json")
		var pretty bytes.Buffer
		require.NoError(t, json.Indent(&pretty, clean, "", "\t"))
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(clean)
		require.NoError(t, err)

		for how, file := range map[string][]byte{
			"byte-order mark":  slices.Concat([]byte("\xef\xbb\xbf"), clean),
			"UTF-16":           wide,
			"indented, CRLF":   bytes.ReplaceAll(pretty.Bytes(), []byte("\n"), []byte("\r\n")),
			"padded":           slices.Concat(bytes.Repeat([]byte(" \n"), windowSize), clean, []byte("\r\n\n")),
			"keys reversed":    []byte(reversedJSON(values(t, clean))),
			"UBJSON, brackets": plainUBJSON(values(t, clean), false),
			"UBJSON, counted":  plainUBJSON(values(t, clean), true),
			"JSON snapshot":    slices.Concat([]byte(`{"Config":{"learner":{}},"Model":`), clean, []byte("}")),
		} {
			t.Run(name+"/"+how, func(t *testing.T) { assert.Equal(t, parse(t, clean), parse(t, file)) })
		}
	}
}

func TestAStreamMayArriveInAnyPieces(t *testing.T) {
	for _, path := range []string{"cat_frame_unicode/model.json", "cat_frame_unicode/model.ubj"} {
		file := stored(t, path)
		for _, wrap := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader} {
			m, err := Read(wrap(bytes.NewReader(file)))
			require.NoError(t, err)
			assert.Equal(t, parse(t, file), m)
		}
	}
}

func TestAnyByteMayFallOnTheEdgeOfTheWindow(t *testing.T) {
	file := edit(t, stump, `"b"`, `"\ud83d\ude00\n"`)
	want := parse(t, file)
	for edge := range len(file) {
		require.Equal(t, want, parse(t, append(bytes.Repeat([]byte(" "), windowSize-edge), file...)))
	}
}

func TestReadPassesOnTheStreamsError(t *testing.T) {
	failure := errors.New("connection lost")
	for _, size := range []int{0, 100, len(stump) - 1} {
		_, err := Read(io.MultiReader(strings.NewReader(stump[:size]), iotest.ErrReader(failure)))
		assert.ErrorIs(t, err, failure)
	}
}

func TestLoadGoesByContentAndNamesThePath(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "model.json")
	_, err := Load(path)
	require.ErrorIs(t, err, fs.ErrNotExist)

	require.NoError(t, os.WriteFile(path, stored(t, "small/model.ubj"), 0o600))
	m, err := Load(path)
	require.NoError(t, err)
	assert.Equal(t, parse(t, stored(t, "small/model.json")), m)

	_, err = Load(folder)
	require.ErrorIs(t, err, ErrFormat)
	assert.ErrorContains(t, err, folder+": this is a folder")
}

func TestEscapesInNames(t *testing.T) {
	for written, name := range map[string]string{
		`\u00e9\u65E5`: "é日", `\ud83d\ude00`: "😀", `\ud83d!`: "\ufffd!", `\"\\\/\b\f\n\r\t`: "\"\\/\b\f\n\r\t",
		`C:\users`: `C:\users`, `\u12`: `\u12`, `\\u0041`: `\u0041`,
	} {
		assert.Equal(t, name, parse(t, edit(t, stump, `"b"`, `"`+written+`"`)).FeatureName(1))
	}
}

func TestEverySpellingOfBaseScore(t *testing.T) {
	for _, spelling := range []string{`"0.250000"`, `"0,250000"`, `"2.5E-1"`, `"[2.5E-1]"`, `"[ 0.25 ]"`, `0.25`} {
		m := parse(t, edit(t, stump, `"[2.5E-1]"`, spelling))
		assert.Equal(t, float32(0.25), m.BaseScore(0), spelling)
		assert.Equal(t, float32(-math.Log(3)), m.Intercept(0), spelling)
	}
}

func TestThresholds(t *testing.T) {
	inf := float32(math.Inf(1))
	for spelling, want := range map[string]float32{
		"0.1": 0.1, "0.10000000149011612": 0.1, "1e+2": 100, "3": 3, "1E-45": 1e-45,
		"Infinity": inf, "-Infinity": -inf, "1.7976931348623157e+308": inf, "NaN": -inf,
	} {
		assert.Equal(t, want, parse(t, edit(t, stump, "[1E-1", "["+spelling)).Tree(0).Node(0).Threshold(), spelling)
	}
}

func TestFastNumbersAgreeWithStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// The first lies a hair above the midpoint of two float32 values, and rounds to it in float64.
	spellings := []string{"7.038531e-26", "1.00000005960464478", "16777217", "16777219", "-0", "0E0", "18446744073709551617"}
	for range 20000 {
		x := math.Float32frombits(random.Uint32N(60<<23) + 97<<23 | random.Uint32()&(1<<31))
		midpoint := (float64(x) + float64(math.Nextafter32(x, 0))) / 2
		spellings = append(spellings,
			strconv.FormatFloat(float64(x), 'f', -1, 32),
			strings.Replace(strconv.FormatFloat(float64(x), 'E', -1, 32), "+", "", 1),
			strings.Replace(strconv.FormatFloat(midpoint, 'e', 13+random.IntN(4), 64), "+", "", 1))
	}
	j := &jsonSyntax{source: newSource(strings.NewReader("[" + strings.Join(spellings, ",") + "]"))}
	got := j.float32s(nil)
	require.NoError(t, j.err)
	require.Len(t, got, len(spellings))
	for i, spelling := range spellings {
		if want, _ := strconv.ParseFloat(spelling, 32); math.Float32bits(float32(want)) != math.Float32bits(got[i]) {
			assert.Failf(t, "wrong float32", "%s gave %v", spelling, got[i])
		}
	}
}

func TestChildrenNeedNotBeNeighbours(t *testing.T) {
	tree := parse(t, edit(t, stump, "[1,-1,-1]", "[2,-1,-1]", `"right_children":[2`, `"right_children":[1`)).Tree(0)
	assert.Equal(t, []int{2, 1}, []int{tree.Walk([]float32{0, 0}), tree.Walk([]float32{0, 0.1})})
}

func TestTreesTakeThePlaceOfTheirID(t *testing.T) {
	clean := stored(t, "softprob/model.json")
	document := values(t, clean)
	at := document
	for _, key := range []string{"learner", "gradient_booster", "model", "trees"} {
		at = at.(map[string]any)[key]
	}
	slices.Reverse(at.([]any))
	assert.Equal(t, parse(t, clean), parse(t, []byte(reversedJSON(document))))
}

func TestDefaultRoundsFollowTheClassThatSavedTheFile(t *testing.T) {
	file := string(stored(t, "early_stopping/model.json"))
	booster := parse(t, []byte(file))
	best, ok := booster.BestIteration()
	assert.Equal(t, []any{3, true, 7}, []any{best, ok, booster.DefaultRounds()})

	estimator := string(edit(t, file, `"best_score"`, `"scikit_learn":"{}","best_score"`))
	assert.Equal(t, 4, parse(t, []byte(estimator)).DefaultRounds())
	assert.Equal(t, 7, parse(t, edit(t, estimator, `"best_iteration":"3"`, `"best_iteration":"99"`)).DefaultRounds())
}

func TestQuantilesAreSortedOnlyIfTheWriterSortedThem(t *testing.T) {
	assert.Equal(t, Sort, parse(t, stored(t, "quantile_crossing/model.json")).Objective().Transform)
	assert.Equal(t, Identity, parse(t, stored(t, "v2_1_quantile_crossing/model.json")).Objective().Transform)
}

func BenchmarkParse(b *testing.B) {
	for _, encoding := range []string{"json", "ubj"} {
		file := stored(b, "softprob_digits/model."+encoding)
		b.Run("encoding="+encoding, func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			for b.Loop() {
				parse(b, file)
			}
		})
	}
}
