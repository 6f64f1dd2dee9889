package table

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sample repeats the formulas of testdata/generate.py.
func sample() ([]request, result) {
	want := result{numbers: make([][]float64, 5), texts: make([][]string, 5)}
	for i := range 150 {
		flag, double := float64(1-i%2), float64(i)/7
		if i%11 == 0 {
			flag = math.NaN()
		}
		if i%7 == 3 {
			double = math.NaN()
		}
		want.texts[0] = append(want.texts[0], fmt.Sprintf("r%03d", i))
		want.numbers[1] = append(want.numbers[1], double, flag, float64(i%3))
		want.numbers[2] = append(want.numbers[2], float64(float32(float64(i)/3)))
		want.numbers[3] = append(want.numbers[3], []float64{2, 1, math.NaN(), 0}[i%4])
		want.numbers[4] = append(want.numbers[4], float64(i)/256, 1-float64(i)/256)
	}
	return []request{
		texts("id"), optional("double", "flag", "label"), {[]string{"single"}, Field{Kind: Float32}},
		coded("colour", Classes([]string{"grün", "NA", "red"})), required("p"),
	}, want
}

func TestEveryWritersSettingsGiveTheSameValues(t *testing.T) {
	paths, err := filepath.Glob("testdata/sample-*")
	require.NoError(t, err)
	require.Len(t, paths, 10)
	for _, path := range paths {
		requests, want := sample()
		if filepath.Ext(path) != ".parquet" {
			requests, want.numbers = requests[:4], want.numbers[:4]
		}
		got, err := readAll(fixtures(t, filepath.Base(path)), Options{}, requests...)
		require.NoError(t, err)
		assert.Equal(t, want.String(), got.String(), path)
	}
}

func fixture(t testing.TB, name string) string {
	content, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return string(content)
}

func TestParquetFromAStream(t *testing.T) {
	requests, want := sample()
	content := fixture(t, "sample-pages.parquet")
	assert.Equal(t, want.String(), outcome(content, Options{}, requests...))
	assert.Equal(t, want.String(), outcome(gzipped(content), Options{}, requests...))
}

func TestParquetTypes(t *testing.T) {
	const times = `["2024-02-29 13:05:00" "1969-12-31 23:59:59.25"]`
	content := fixture(t, "types.parquet")
	for _, c := range []struct {
		request
		want string
	}{
		{required("int8", "uint32", "uint64"), "[-128 4.294967295e+09 1.8446744073709552e+19 7 7 7]"},
		{texts("int64", "uint64", "uint32"), `["9007199254740993" "18446744073709551615" "4294967295" "-7" "7" "7"]`},
		{required("half"), "[-0.333251953125 5.960464477539063e-08]"},
		{required("decimal"), "[-0.05 12345.6]"},
		{texts("decimal", "date"), `["-0.05" "2024-02-29" "12345.60" "1969-12-31"]`},
		{texts("time"), times},
		{texts("uuid"), `["00000000-0000-0000-0000-000000000001" ""]`},
		{optional("digits", "nothing", "point.x"), "[0.5 NaN 1.5 NaN NaN NaN]"},
		{required("probability"), "[0.25 0.75 0.5 0.5]"},
		{required("probability[1]"), "[0.75 0.5]"},
		{optional("fixed"), "[1 2 3 NaN]"},
		{coded("int8", Classes([]string{"7", "-128"})), "[1 0]"},
		{coded("digits", Classes([]string{"", "0.5"})), "[1 0]"},
		{required("fixed"), `a, row 2, column "fixed[1]": the value is null or NaN`},
		{required("date"), `a, row 1, column "date": "2024-02-29" is not a number`},
		{required("nested"), `a, column "nested": lists of lists cannot be read`},
	} {
		assert.Contains(t, outcome(content, Options{}, c.request), c.want, c.names)
	}
	assert.Equal(t, times, outcome(fixture(t, "int96.parquet"), Options{}, texts("time")))
}

func TestRaggedListsNameTheirRow(t *testing.T) {
	for name, row := range map[string]int{"short": 3, "null": 2, "long": 5} {
		want := fmt.Sprintf("a, row %d, column %q: the list is null, or longer or shorter", row, name)
		assert.Contains(t, outcome(fixture(t, "ragged.parquet"), Options{}, optional(name)), want)
	}
}

func TestParquetPartsWithoutRows(t *testing.T) {
	r, err := readAll(fixtures(t, "no-rows.parquet", "sample-lz4.parquet", "no-rows.parquet"), Options{}, required("p"))
	require.NoError(t, err)
	assert.Len(t, r.numbers[0], 300)
	assert.Equal(t, "testdata/sample-lz4.parquet, row 150", r.positions[149].String())
	assert.Equal(t, "[]", outcome(fixture(t, "no-rows.parquet"), Options{}, required("label")))
}

func TestDamagedParquet(t *testing.T) {
	requests, _ := sample()
	content := fixture(t, "sample-pages.parquet")
	assert.Contains(t, outcome(content[:len(content)/2], Options{}, requests...), "cut off")

	damaged := []byte(content)
	damaged[50] ^= 1 // in the first page of id
	assert.Contains(t, outcome(string(damaged), Options{}, requests...), `column "id": the Parquet file is damaged (a page fails its checksum)`)
	_, err := readAll(inMemory(string(damaged)), Options{}, requests[1:]...)
	assert.NoError(t, err, "only the needed columns are read")
}
