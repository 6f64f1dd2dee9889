package table

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func BenchmarkRead(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	features := func(separator string, cell func(column int) any) func() string {
		return func() string {
			cells := make([]string, 50)
			for i := range cells {
				cells[i] = fmt.Sprint(cell(i))
			}
			return strings.Join(cells, separator)
		}
	}
	normal := func(int) any { return float32(random.NormFloat64()) }
	for _, c := range []struct {
		name  string
		row   func() string
		field Field
	}{
		{"scores", func() string { return fmt.Sprint(random.IntN(2), ",", random.Float64()) }, Field{Columns: []int{0, 1}}},
		{"R", func() string { return fmt.Sprintf(`"%d",%.15g`, random.IntN(1e7), random.Float64()) }, Field{Columns: []int{1}}},
		{"percent", func() string { return fmt.Sprintf("%v,%.2f%%", random.IntN(2) == 0, random.Float64()) }, Field{Columns: []int{0, 1}}},
		{"float32", features(",", normal), firstColumns(50)},
		{"float64", features(",", func(int) any { return random.NormFloat64() }), firstColumns(50)},
		{"gaps", features(",", func(i int) any { return []any{"", "NA", normal(i)}[min(random.IntN(20), 2)] }), firstColumns(50)},
		{"skipping", features(",", normal), firstColumns(2)},
		{"names", features(",", func(int) any { return []string{"red", "yellow"}[random.IntN(2)] }),
			Field{Columns: []int{0}, Codes: []*Codes{Classes([]string{"red", "yellow"})}}},
		{"LIBSVM", features(" ", func(i int) any { return strings.TrimPrefix(fmt.Sprint(i, ":", normal(i)), "0:") }), firstColumns(51)},
	} {
		b.Run("file="+c.name, func(b *testing.B) {
			var content strings.Builder
			for content.Len() < 16<<20 {
				content.WriteString(c.row() + "\n")
			}
			b.SetBytes(int64(content.Len()))
			for b.Loop() {
				table, err := Open(b.Context(), inMemory(content.String()), Options{Header: "no", Features: make([]string, 50)})
				require.NoError(b, err)
				for err = table.Read(b.Context(), c.field); err == nil; {
					_, err = table.Next()
				}
				require.ErrorIs(b, err, io.EOF)
				table.Close()
			}
		})
	}
}

func firstColumns(n int) Field {
	field := Field{Kind: Float32}
	for column := range n {
		field.Columns = append(field.Columns, column)
	}
	return field
}
