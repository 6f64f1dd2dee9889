package predict

import "context"

// Predict returns what XGBoost's Booster.predict does: row-major, with Width(Prediction) columns.
func (p *Predictor) Predict(x Features) ([]float32, error) {
	return p.Compute(context.Background(), nil, Prediction, x)
}

// Margins returns the sums before the objective's transform, rows × outputs.
func (p *Predictor) Margins(x Features) ([]float32, error) {
	return p.Compute(context.Background(), nil, Margin, x)
}

// Probabilities returns a classifier's [Probability] output, as predict_proba does.
func (p *Predictor) Probabilities(x Features) ([]float32, error) {
	return p.Compute(context.Background(), nil, Probability, x)
}

// Classes returns a classifier's [Class] output, as codes.
func (p *Predictor) Classes(x Features) ([]int, error) {
	return classesAs(p, x, func(code int) int { return code })
}

// NamedClasses returns a classifier's [Class] output, under its [Predictor.ClassNames].
func (p *Predictor) NamedClasses(x Features) ([]string, error) {
	names := p.ClassNames()
	return classesAs(p, x, func(code int) string { return names[code] })
}

func classesAs[T any](p *Predictor, x Features, name func(code int) T) ([]T, error) {
	codes, err := p.Compute(context.Background(), nil, Class, x)
	if err != nil {
		return nil, err
	}
	classes := make([]T, len(codes))
	for i, code := range codes {
		classes[i] = name(int(code))
	}
	return classes, nil
}

// PredictRow is Predict for one row, into dst as in [Predictor.Compute].
func (p *Predictor) PredictRow(dst, row []float32) ([]float32, error) {
	r := &p.recipes[Prediction]
	plain := len(row) == p.features && p.missing == nil && r.reshape == nil
	if !plain || p.trees.len() == 0 || p.isLinear() || p.closed.Load() {
		return p.Compute(context.Background(), dst, Prediction, Dense(row, len(row)))
	}
	dst = resized(dst, p.outputs)
	copy(dst, p.intercepts)
	if err := p.forest.Add(dst, row, p.trees.from, p.trees.to); err != nil {
		return nil, err
	}
	transform(r.transform, dst, p.outputs)
	return dst, nil
}

// Compute returns any output, row-major with Width(o) columns. The result overwrites dst from its
// start if that has the capacity, and a few rows then allocate nothing; dst must not overlap x.
// A cancelled context ends the work early.
func (p *Predictor) Compute(ctx context.Context, dst []float32, o Output, x Features) ([]float32, error) {
	r, err := p.recipe(o)
	if err != nil {
		return nil, err
	}
	if p.cache.knows(x.cached) {
		return p.computeCached(ctx, dst, r, x.cached)
	}
	in := input{Features: x, engine: p.engine}
	if err := in.bind(); err != nil {
		return nil, err
	}
	dst = resized(dst, in.rows*r.width)
	if in.rows == 0 || in.rows > in.blockRows() {
		err = in.computeBlocks(ctx, dst, r, p.trees)
	} else if err = ctx.Err(); err == nil {
		err = in.computeBlock(dst, r, span{0, in.rows}, p.trees)
	}
	if err != nil {
		return nil, err
	}
	return dst, nil
}

// computeBlocks takes a copy of the input, so that the original can stay on the stack.
func (in input) computeBlocks(ctx context.Context, dst []float32, r *recipe, trees span) error {
	return in.eachBlock(ctx, span{0, in.rows}, in.blockRows(), func(block span) error {
		return in.computeBlock(of(dst, block, r.width), r, block, trees)
	})
}

// computeBlock does every step for one block while it is in the processor's cache.
func (in *input) computeBlock(dst []float32, r *recipe, block, trees span) error {
	return r.into(dst, block.len()*in.outputs, in.outputs, func(margins []float32) error {
		in.start(margins, block)
		return in.add(margins, block, trees)
	})
}

// Leaves returns the node at which each row ends in each tree in use, rows × Trees(), under the
// numbers in the model file.
func (p *Predictor) Leaves(x Features) ([]int32, error) {
	return p.ComputeLeaves(context.Background(), nil, x)
}

// ComputeLeaves is Leaves with a context and a buffer, as in [Predictor.Compute].
func (p *Predictor) ComputeLeaves(ctx context.Context, dst []int32, x Features) ([]int32, error) {
	if p.isLinear() {
		return nil, errNoLeaves
	}
	in := &input{Features: x, engine: p.engine}
	if err := in.bind(); err != nil {
		return nil, err
	}
	if dst = resized(dst, in.rows*p.Trees()); len(dst) == 0 {
		return dst, nil
	}
	err := in.eachBlock(ctx, span{0, in.rows}, in.denseRows(), func(block span) error {
		values, s := in.values(block)
		defer in.recycle(s)
		return in.forest.Leaves(of(dst, block, p.Trees()), values, p.trees.from, p.trees.to)
	})
	if err != nil {
		return nil, err
	}
	return dst, nil
}

// Trees returns the number of trees in use.
func (p *Predictor) Trees() int { return min(p.trees.len(), p.model.NumTrees()) }
