package table_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"strings"

	"github.com/xgeval/xgeval/internal/table"
)

func Example() {
	const saved = "Scores for May\r\n\r\nId;Label;Prediction\r\na7;TRUE;0,75\r\nb2;FALSE;12,5%\r\n"
	ctx := context.Background()
	sources := []table.Source{table.Stream("may.csv", strings.NewReader(saved))}
	t, err := table.Open(ctx, sources, table.Options{Expected: []string{"label", "prediction"}})
	if err != nil {
		log.Panic(err)
	}
	defer t.Close()

	columns, err := t.Find("label", "prediction")
	if err != nil {
		log.Panic(err)
	}
	if err := t.Read(ctx, table.Field{Columns: columns, Kind: table.Float64, Required: true}); err != nil {
		log.Panic(err)
	}
	for {
		block, err := t.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(block.Float64(0), "from", block.Position(0))
	}
	// Output: [1 0.75 0 0.125] from may.csv, line 4
}
