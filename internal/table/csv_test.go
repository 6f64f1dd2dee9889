package table

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const clean = "label,prediction\n1,0.75\n0,0.125\n"

func gzipped(content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(content))
	w.Close()
	return packed.String()
}

func utf16(content string, order unicode.Endianness, mark unicode.BOMPolicy) string {
	encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(content)
	return encoded
}

func TestSavedFormsGiveTheCleanValues(t *testing.T) {
	for name, content := range map[string]string{
		"clean":                  clean,
		"no final line feed":     strings.TrimSpace(clean),
		"byte-order mark":        "\ufeff" + clean,
		"UTF-16LE with tabs":     utf16(strings.ReplaceAll(clean, ",", "\t"), unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":               utf16(clean, unicode.BigEndian, unicode.UseBOM),
		"CRLF":                   strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR CRLF":                strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"CR":                     strings.ReplaceAll(clean, "\n", "\r"),
		"gzip":                   gzipped("\ufeff" + clean),
		"gzip in two members":    gzipped(clean[:20]) + gzipped(clean[20:]),
		"pipes":                  strings.ReplaceAll(clean, ",", "|"),
		"spaces":                 strings.ReplaceAll(clean, ",", " "),
		"semicolons":             strings.ReplaceAll(clean, ",", ";"),
		"decimal commas":         "label;prediction\n1;0,75\n0;0,125\n",
		"decimal commas in TSV":  "label\tprediction\n1\t0,75\n0\t0,125\n",
		"quoted decimal commas":  "label,prediction\n1,\"0,75\"\n0,\"0,125\"\n",
		"sep line":               "sep=;\r\nlabel;prediction\r\n1;0,75\r\n0;0,125\r\n",
		"all quoted":             "\"label\",\"prediction\"\n\"1\",\"0.75\"\n\"0\",\"0.125\"\n",
		"padding":                " Label , PREDICTION\u00a0\n 1 , 0.75 \n0,\t0.125\u00a0\n",
		"padding before quotes":  "label, \"prediction\"\n1, \"0.75\" \n0, \"0.125\"\n",
		"other order":            "prediction,x,label\n0.75,a,1\n0.125,b,0\n",
		"pandas index":           ",label,prediction\n0,1,0.75\n1,0,0.125\n",
		"write.csv":              "\"\",\"label\",\"prediction\"\n\"1\",1,0.75\n\"2\",0,0.125\n",
		"write.table":            "\"label\" \"prediction\"\n\"7\" 1 0.75\n\"3\" 0 0.125\n",
		"write.table, commas":    "\"label\",\"prediction\"\n\"1\",1,0.75\n\"2\",0,0.125\n",
		"write.table, no quotes": "label\tprediction\n1\t1\t0.75\n2\t0\t0.125\n",
		"savetxt":                "# label,prediction\n1.000000000000000000e+00,7.500000000000000000e-01\n0e0,1.25e-1\n",
		"title":                  "Scores, by label\n\n" + clean,
		"padded title":           "Scores,\n,\nRows,2\n" + clean,
		"title that is a name":   "Label\n2024\n" + clean,
		"title with a quote":     "\"Best\" model; run 5\n" + clean,
		"remarks":                "# made by a script\n# seed 1\n" + clean,
		"empty rows":             "\n\nlabel,prediction\n\n1,0.75\n,\n  \n\"\",\"\"\n0,0.125\n,\n\n",
		"trailing separators":    "label,prediction\n1,0.75,\n0,0.125,,\n",
		"unnamed last columns":   "label,prediction,,\n1,0.75,,note\n0,0.125\n",
		"empty first column":     ",,\n,label,prediction\n,1,0.75\n,0,0.125\n",
		"booleans and percents":  "label,prediction\nTrue,75%\nFALSE,12.5 %\n",
		"other spellings":        "label,prediction\n+1.,.75\n0.0,125E-3\n",
		"quoted text":            "x,label,prediction\n\"a,\"\"b\"\"\n1,2\",1,0.75\n5\" disk,0,0.125\n",
		"Spark's escapes":        "x,label,prediction\n\"say \\\"a,b\\\"\",1,0.75\n\"5\\\"\",0,0.125\n",
		"path before a quote":    "x,label,prediction\n\"C:\\\",1,0.75\n\"D:\\\",0,0.125\n",
		"unused duplicates":      "x,x,label,prediction\na,b,1,0.75\na,b,0,0.125\n",
		"unused Latin-1":         "caf\xe9,label,prediction\n\xe9,1,0.75\n\xe9,0,0.125\n",
		"semicolons in text":     "x;y,label,prediction\na;b;c,1,0.75\na;b;c,0,0.125\n",
		"a column called PAR1":   "PAR1,label,prediction\n5,1,0.75\n5,0,0.125\n",
	} {
		assert.Equal(t, "[1 0.75 0 0.125]", outcome(content, Options{}, required("label", "prediction")), name)
	}
}

func TestFaultsNameTheirPlaceAndCause(t *testing.T) {
	for content, want := range map[string]string{
		"":                                     "a: the file is empty",
		"\ufeff\r\n\r\n":                       "a: the file is empty",
		clean + ",0.5\n":                       `a, line 4, column "label": the cell is empty`,
		clean + "\n1,NA\n":                     `a, line 5, column "prediction": "NA" means missing`,
		clean + "1,high\n":                     `a, line 4, column "prediction": "high" is not a number`,
		clean + "1,0x10\n":                     `"0x10" is not a number`,
		clean + "1,1e999\n":                    `"1e999" is too large`,
		clean + "1":                            `a, line 4: the row that starts with "1" has 1 cell, but the header has 2; is the file cut off`,
		clean + "1,0,5\n":                      `a, line 4: the row that starts with "1" has 3 cells`,
		clean + "1,\"0.5":                      `a, line 4, column "prediction": a quote is never closed`,
		clean + "1,\"0.5\"0\n":                 `a, line 4, column "prediction": text follows a closing quote`,
		clean + clean:                          `a, line 4, column "label": the header appears again`,
		"label,prediction\n1,0,75\n2,0,25\n":   `a, line 2: the row that starts with "1" has 3 cells`,
		"label,prediction\n1,\"1,234\"\n":      `a, line 2, column "prediction": "1,234" is ambiguous`,
		"label;prediction\n1;1,234\n":          `"1,234" is ambiguous`,
		"label;prediction\n1;1.234\n":          `"1.234" is ambiguous`,
		"label;prediction\n0,5;0.5\n1;1,234\n": `"1,234" is ambiguous`,
		"label,score\n1,0.5\n":                 `a: there is no column "prediction"; the columns are "label", "score"`,
		"Title\ny;score\n1;0,5\n":              `the columns are "y", "score"`,
		"label,label,prediction\n":             `the name "label" is ambiguous: column 1 is "label" and column 2 is "label"`,
		"Label,LABEL,prediction\n":             `the name "label" is ambiguous`,
		"1,0.75\n0,0.125\n":                    "the file has no header",
		"1,0.75\n0,0.125\n" + clean:            "the file has no header",
		"l\xe4bel,prediction\n":                "not UTF-8",
		"PK\x03\x04":                           "Excel workbook",
		gzipped(clean)[:30]:                    "a: the file is cut off",

		utf16(clean, unicode.LittleEndian, unicode.IgnoreBOM): "UTF-16 with a byte-order mark",
	} {
		assert.Contains(t, outcome(content, Options{}, required("label", "prediction")), want, "%q", content)
	}
}

func TestDecimalMark(t *testing.T) {
	for _, c := range []struct{ content, option, want string }{
		{"x;y\n1,234;0,5\n", "", "[1.234 0.5]"},
		{"x;y\n1.234;0,5\n", "", "[1234 0.5]"},
		{"x;y\n1.234;0.5\n", "", "[1.234 0.5]"},
		{"x,y\n1.234,2.345\n", "", "[1.234 2.345]"},
		{"x,y\n\"1,234\",\"12,345.5\"\n", "", "[1234 12345.5]"},
		{"x;y\n1.234.567;1 234,5\n", "", "[1.234567e+06 1234.5]"},
		{"x;y\n1,234;1.234\n", ",", "[1.234 1234]"},
		{"x;y\n1,234;1.234\n", ".", "[1234 1.234]"},
		{"x,y\n1,234\n", ",", "[1 234]"},
		{"x;y;version\n1,234;1;2.5\n", "", "ambiguous"},
		{"x,y\n", ";", "--decimal"},
	} {
		assert.Contains(t, outcome(c.content, Options{Decimal: c.option}, required("x", "y")), c.want, c.content)
	}
}

func TestFirstRowIsNeverLost(t *testing.T) {
	for _, c := range []struct{ content, option, want string }{
		{"5,6\n7,8\n", "", "[5 6 7 8]"},
		{"0,5;1,5\n2;3,5\n", "", "[0.5 1.5 2 3.5]"},
		{"NA,NA\n7,8\n", "", "[NaN NaN 7 8]"},
		{",\n,6\n7,8\n", "", "[NaN NaN NaN 6 7 8]"},
		{"5,6,red\n7,8,blue\n", "", "[5 6 7 8]"},
		{"A title\n5.5,6\n7,8.5\n", "", "[5.5 6 7 8.5]"},
		{"\"5\"x,6\n7,8\n", "", "line 1: text follows a closing quote"},
		{"5 6\n7 8\n", "", "[5 6 7 8]"},
		{"0,1\n7,8\n", "", "line 1: the row counts up from 0"},
		{"0,1\n7,8\n", "no", "[0 1 7 8]"},
		{"0,1\n7,8\n", "yes", `the columns are "0", "1"`},
		{"x,y\n7,8\n", "no", `line 1, column "column1": "x" is not a number`},
	} {
		assert.Contains(t, outcome(c.content, Options{Header: c.option}, optional("column1", "column2")), c.want, c.content)
	}
	assert.Equal(t, "[8 7]", outcome("0,1\n7,8\n", Options{}, optional("1", "0")), "the caller expects these names")
	assert.Equal(t, "[8]", outcome(",0,1\n0,7,8\n", Options{}, optional("1")))
	assert.Equal(t, "[1 0.5]", outcome("true,pred\n1,0.5\n", Options{}, optional("true", "pred")))
}

func TestOneColumn(t *testing.T) {
	assert.Equal(t, "[0.5 0.25]", outcome("p\n0,5\n0,25\n\n\n", Options{}, required("p")))
	assert.Equal(t, "[1 2]", outcome("my score\n1\n2\n", Options{}, required("my_score")))
	assert.Equal(t, "[1 NaN 2]", outcome("p\n1\n\"\"\n2\n", Options{}, optional("p")))
	assert.Contains(t, outcome("p\n1\n\"\"\n2\n", Options{}, required("p")), `line 3, column "p": the cell is empty`)
	assert.Contains(t, outcome("p\n1\n\n2\n", Options{}, required("p")), `line 3, column "p": an empty line`)
}

func TestRowOfSeparators(t *testing.T) {
	assert.Equal(t, "[1 2 NaN NaN 3 4]", outcome("x,y\n1,2\n,\n\n3,4\n", Options{}, optional("x", "y")),
		"pandas writes a row of missing features so")
	assert.Equal(t, "[1 2 3 4]", outcome("id,x,y\na,1,2\n,,\nb,3,4\n", Options{}, optional("x", "y")),
		"a real row would have an id")
	assert.Equal(t, "[1 2 NaN NaN]", outcome("label,x,y\n,1,2\n,,\n", Options{}, optional("x", "y")))
	assert.Contains(t, outcome("x,y\n1,2\n,\n,\n", Options{}, optional("x", "y")), "line 3: the last rows hold only separators")
}

func TestSummaryRow(t *testing.T) {
	assert.Contains(t, outcome("id,x\na,1\nb,2\nTotal,3\n,\n", Options{}, required("x")), `line 4, column "id": the last row starts with "Total"`)
	assert.Equal(t, "[1 3]", outcome("id,x\na,1\n\"Total\",3\n", Options{}, required("x")))
	assert.Equal(t, "[1 3]", outcome("kind,x\nsum,1\nsum,3\n", Options{}, required("x")))
}

func TestTolerantNamesDoNotTakeAnothersColumn(t *testing.T) {
	assert.Equal(t, "[2 1]", outcome("X,x\n1,2\n", Options{}, required("x", "X")))
	assert.Contains(t, outcome("x,y\n1,2\n", Options{}, required("x", "X")), `no column "X"`)
	assert.Equal(t, "[1]", outcome("mean.radius,y\n1,2\n", Options{}, required("mean radius")))
}

func TestCodes(t *testing.T) {
	names, integers, blank := Classes([]string{"red", "NA", "01234", " pad"}), Classes([]string{"10", "2"}), Classes([]string{""})
	lenient := Classes([]string{"red"})
	lenient.UnknownIsMissing = true
	for _, c := range []struct {
		codes      *Codes
		cell, want string
	}{
		{names, "red", "[0]"}, {names, " red ", "[0]"}, {names, "NA", "[1]"}, {names, "01234", "[2]"}, {names, " pad", "[3]"},
		{names, "", "[NaN]"}, {names, "null", "[NaN]"},
		{names, "1234", `line 2, column "c": "1234" is not one of the classes red, NA`},
		{names, "r\xe9d", "not UTF-8"},
		{integers, "2.0", "[1]"}, {integers, "1e1", "[0]"}, {integers, "1", `"1" is not one of`}, {integers, "2.5", "is not one of"},
		{blank, "", "an empty cell is ambiguous"}, {blank, "NA", "[NaN]"},
		{lenient, "blue", "[NaN]"},
	} {
		assert.Contains(t, outcome("x,c\n1,"+c.cell+"\n", Options{}, coded("c", c.codes)), c.want, c.cell)
	}
}

func TestTextStaysAsWritten(t *testing.T) {
	const content = "id,x\n007,1\n\" a,\"\"b\"\"\",2\n 1e3 ,3\n,4\nNA,5\n"
	assert.Equal(t, `["007" " a,\"b\"" "1e3" "" "NA"]`, outcome(content, Options{}, texts("id")))
	assert.Equal(t, `["1" "2" "3" "4" "5"] [1 2 3 4 5]`, outcome(content, Options{}, texts("x"), required("x")))
	query := request{[]string{"id"}, Field{Kind: Text, Required: true}}
	assert.Contains(t, outcome(content, Options{}, query), `line 5, column "id": the cell is empty`)
}

func TestRowsKeepTheirOrderAndLinesAcrossChunks(t *testing.T) {
	var content strings.Builder
	var values []float64
	var lines []int64
	content.WriteString("Title\r\nnote,x\r\n")
	for line := int64(3); content.Len() < 5*chunkBytes; line++ {
		note := [...]string{"", "\"a\"\"\r\n,\r\n\"", `5"`, `"\"a\", b"`, "some words"}[len(values)%5]
		if line%1000 == 0 {
			content.WriteString(",\r\n")
			continue
		}
		fmt.Fprintf(&content, "%s,%d.5\r\n", note, len(values))
		values, lines = append(values, float64(len(values))+0.5), append(lines, line)
		line += int64(strings.Count(note, "\n"))
	}
	for _, threads := range []int{1, 4} {
		r, err := readAll(inMemory(content.String()), Options{Threads: threads}, required("x"))
		require.NoError(t, err)
		assert.Equal(t, values, r.numbers[0])
		assert.Equal(t, lines, r.lines())
	}
	want := fmt.Sprintf(`a, line %d, column "x": "?" is not a number`, strings.Count(content.String(), "\n")+1)
	assert.Equal(t, want, outcome(content.String()+"a,?\n"+strings.Repeat("b,!\n", chunkBytes), Options{}, required("x")))
}

func TestFloat32IsWhatPandasGivesXGBoost(t *testing.T) {
	r, err := readAll(fixtures(t, "float32.csv"), Options{}, request{[]string{"x"}, Field{Kind: Float32}}, required("bits"))
	require.NoError(t, err)
	require.Len(t, r.numbers[0], 100)
	for i, v := range r.numbers[0] {
		assert.Equal(t, uint32(r.numbers[1][i]), math.Float32bits(float32(v)))
	}
	// Rounded straight to float32, this would be the number above 1.
	assert.Equal(t, "[1]", outcome("x\n1.00000005960464478\n", Options{}, request{[]string{"x"}, Field{Kind: Float32}}))
}

func TestLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("large inputs")
	}
	long := strings.Repeat("1", 3*MaxLineBytes)
	for _, c := range []struct{ content, want string }{
		{long, "line 1: the row is longer than the limit"},
		{clean + "1," + long[:MaxLineBytes] + "\n", "line 4: the row is longer than the limit"},
		{clean + long, "line 4: the row is longer than the limit"},
		{clean + "1,\"" + strings.Repeat("1,2\n", MaxLineBytes), "line 4: the row is longer than the limit"},
		{strings.Repeat("a,", MaxColumns) + clean, "line 1: the row has more than the limit"},
		{clean + strings.Repeat("1,", MaxColumns) + "\n", "line 4: the row has more than the limit"},
		{strings.Repeat("Title\n", MaxTitleRows) + clean, "[1 0.75 0 0.125]"},
		{strings.Repeat("Title\n", MaxTitleRows+1) + clean, `no column "label"`},
	} {
		assert.Contains(t, outcome(c.content, Options{}, required("label", "prediction")), c.want)
	}
}
