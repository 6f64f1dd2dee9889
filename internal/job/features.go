package job

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xgeval/xgeval/internal/table"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
)

// batchValues is the size of a model's batch, features and results together: enough to keep many threads busy.
const batchValues = 1 << 20

// OpenPredict returns a reader of a model's features. Its batches leave room for width results in a row.
func OpenPredict(ctx context.Context, in Input, spec Spec, m *model.Model, width int) (*Reader[float32], error) {
	return openModel(ctx, in, spec, m, width, nil)
}

// OpenEval returns a reader of a model's features and of all else that the metrics need.
func OpenEval(ctx context.Context, in Input, spec Spec, m *model.Model, metrics []*metric.Metric) (*Reader[float32], error) {
	return openModel(ctx, in, spec, m, m.NumOutputs(), metrics)
}

func openModel(ctx context.Context, in Input, spec Spec, m *model.Model, width int, metrics []*metric.Metric) (*Reader[float32], error) {
	if m.NumFeatures() > table.MaxColumns {
		return nil, fmt.Errorf("the model has %d features, more than the limit of %d columns in a file; the Go library takes them as sparse rows",
			m.NumFeatures(), table.MaxColumns)
	}
	names := make([]string, m.NumFeatures())
	for feature := range names {
		names[feature] = m.FeatureName(feature)
	}
	return open(ctx, in, spec, names, func(r *Reader[float32]) error {
		// Rows have other costs too, such as ids, so narrow ones count as 16 values.
		r.least = max(1, max(batchValues, in.BatchValues)/max(len(names)+width, 16))
		r.most = r.least
		if len(metrics) > 0 {
			ranker := ""
			if m.Objective().Task == model.Ranking {
				ranker = "a " + m.Objective().Name + " model"
			}
			if err := r.bindTruth(metrics, ranker); err != nil {
				return err
			}
		}
		if err := r.bindBaseMargin(m); err != nil {
			return err
		}
		return r.bindFeatures(m, names)
	})
}

func (r *Reader[F]) bindBaseMargin(m *model.Model) error {
	if len(r.spec.BaseMargin) == 0 {
		return nil
	}
	columns, err := r.main.find(r.spec.BaseMargin, r.spec.Classes)
	if err != nil {
		return err
	}
	if len(columns) != m.NumOutputs() {
		return badSpec("--base-margin needs one column for each of the model's outputs, which makes %d, but it names %d", m.NumOutputs(), len(columns))
	}
	r.baseMargin.field = r.main.add(table.Field{Columns: columns, Kind: table.Float32, Required: true})
	return nil
}

func (r *Reader[F]) bindFeatures(m *model.Model, names []string) error {
	if _, err := r.main.Find(r.spec.Ignore...); err != nil {
		return err
	}
	columns, err := r.findFeatures(m, names)
	if err != nil {
		return err
	}
	codes := make([]*table.Codes, len(columns))
	for feature, column := range columns {
		switch categories := m.Categories(feature); {
		case !m.IsCategorical(feature):
		case categories == nil:
			r.advice[r.main.Names()[column]] = "the model stores no names for these categories, so give the codes that it was trained on"
		case !r.spec.CategoryCodes && r.main.Format() != table.LIBSVM:
			codes[feature] = categoryCodes(categories, r.spec.UnseenAsMissing)
		}
	}
	r.features.field = r.main.add(table.Field{Columns: columns, Kind: table.Float32, Codes: codes})
	return nil
}

func categoryCodes(categories *model.Categories, unseenAsMissing bool) *table.Codes {
	if categories.Damaged() { // a name that is not found may well have been seen
		return &table.Codes{
			Lookup:  categories.Code,
			Unknown: "among the category names that survive in the model, as XGBoost garbled some; give codes, with --category-codes",
		}
	}
	return &table.Codes{
		Lookup: categories.Code, Integers: categories.Numeric(), UnknownIsMissing: unseenAsMissing,
		Unknown: "a category that the model saw in training; pass --unseen-as-missing to read it as missing, " +
			"or --category-codes if the cells are codes",
	}
}

func (r *Reader[F]) findFeatures(m *model.Model, names []string) ([]int, error) {
	t := r.main
	if t.Format() == table.LIBSVM {
		columns := make([]int, len(names))
		for feature := range columns {
			columns[feature] = len(t.Names()) - len(names) + feature
		}
		return columns, nil
	}
	absent := slices.DeleteFunc(slices.Clone(names), t.Has)
	if len(absent) == 0 {
		return r.featuresByName(names)
	}
	if m.FeatureNames() == nil {
		// A file with most of f0, f1, … has lost one, and another column must not slip into its place.
		spare := r.spareColumns(t, defaultLabel)
		if 2*len(absent) > len(names) || countsFromOne(t, spare) {
			return r.featuresByPosition(spare, len(names))
		}
	}
	_, err := t.Find(absent[0])
	if len(absent) == 1 {
		return nil, withAdvice(err, "the model needs it as a feature")
	}
	return nil, withAdvice(err, fmt.Sprintf("the model needs it as a feature, and also %s", list(absent[1:])))
}

func (r *Reader[F]) featuresByName(names []string) ([]int, error) {
	columns, err := r.main.Find(names...)
	if err == nil && len(columns) != len(names) {
		return nil, r.main.fault("a feature of the model is a list here; give each feature a column of single values")
	}
	return columns, err
}

// countsFromOne reports whether the columns are f1, f2, … in order.
func countsFromOne(t *cursor, columns []int) bool {
	for i, column := range columns {
		if !strings.EqualFold(t.Names()[column], "f"+strconv.Itoa(i+1)) {
			return false
		}
	}
	return len(columns) > 0
}

func (r *Reader[F]) featuresByPosition(spare []int, features int) ([]int, error) {
	if len(spare) == features {
		return spare, nil
	}
	cause := fmt.Sprintf("the model has %d features and no names for them, so it takes f0 to f%d or else the spare columns in order, "+
		"but there are %d of those", features, features-1, len(spare))
	if len(spare) > 0 {
		cause += ": " + list(field{cursor: r.main, columns: spare}.names())
	}
	if len(spare) > features {
		cause += "; leave out what is not a feature with --ignore"
	}
	return nil, r.main.fault(cause)
}

// list quotes names for a message, and leaves out the middle of a long list.
func list(names []string) string {
	const ends = 5
	if len(names) > 3*ends {
		return fmt.Sprintf("%s, … %d more …, %s", list(names[:ends]), len(names)-2*ends, list(names[len(names)-ends:]))
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%.60q", name)
	}
	return strings.Join(quoted, ", ")
}
