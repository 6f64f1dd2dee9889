package job

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"github.com/xgeval/xgeval/internal/table"
)

func (r *Reader[F]) bindIDs() (err error) {
	names := r.spec.ID
	if names == nil && r.twoFiles() {
		names = r.sharedIDs()
	}
	if len(names) == 0 {
		return nil
	}
	if r.ids.field, err = r.main.addTexts(names); err != nil || !r.twoFiles() {
		return err
	}
	r.labelIDs.field, err = r.truth.addTexts(r.ids.names())
	return err
}

func (c *cursor) addTexts(names []string) (field, error) {
	columns, err := c.Find(names...)
	if err != nil {
		return field{}, err
	}
	return c.add(table.Field{Columns: columns, Kind: table.Text}), nil
}

// sharedIDs returns the columns of both files that have names such as id, user_id and PassengerId.
func (r *Reader[F]) sharedIDs() []string {
	looksLikeID := regexp.MustCompile(`(^|[_. ])(?i:id)$|[a-z]I[dD]$`)
	return slices.DeleteFunc(slices.Clone(r.truth.Names()), func(name string) bool {
		return !looksLikeID.MatchString(name) || !r.main.Has(name)
	})
}

// compareIDs catches two files that are sorted differently, whose rows would be paired wrongly.
func (r *Reader[F]) compareIDs(batchRow int) error {
	if r.labelIDs.cursor == nil {
		return nil
	}
	theirs := r.labelIDs.piece()
	for i, id := range r.ids.piece() {
		if !bytes.Equal(plainID(id), plainID(theirs[i])) {
			row := batchRow + i/r.ids.width()
			return r.ids.fault(row, i%r.ids.width(), fmt.Sprintf("%.60q meets %.60q in %s; rows are paired in order, so sort both files alike, "+
				`or pass --id "" if the ids need not agree`, id, theirs[i], r.truth.position(row)))
		}
	}
	return nil
}

// plainID drops the apostrophe that predict puts before a formula, and the decimals that pandas gives a whole number.
func plainID(id []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimPrefix(id, []byte("'")), []byte(".0"))
}
