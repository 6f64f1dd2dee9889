package curve

import (
	"context"

	"github.com/xgeval/xgeval/internal/scoresort"
	"github.com/xgeval/xgeval/metric/formula"
)

// Float is the width of the input.
type Float = scoresort.Float

// Row is a score with a weight, which is negative for a row of the negative class.
type Row[F Float] = scoresort.Row[F]

const (
	blockRows   = 256
	contextRows = 1 << 16 // rows between two looks at the context
)

// point holds the weight of each class above some score.
type point struct{ positive, negative Fixed }

func (p point) plus(q point) point {
	return point{p.positive.Plus(q.positive), p.negative.Plus(q.negative)}
}

// Walker measures areas. It keeps its memory from one call to the next; the zero value is ready.
type Walker[F Float] struct {
	stretches []stretch[F]
	plan
}

// plan is what all stretches of one walk share.
type plan struct {
	weights, pairs, precision Grid
	want                      Want
}

// stretch is one thread's part of the sorted rows. It holds whole steps.
type stretch[F Float] struct {
	rows               []Row[F]
	start              point
	misordered, pr, ap Fixed
	points             [2 * blockRows]point // the ends of steps, after the end of the last block's last
	gains              [blockRows]uint16    // the points at which the positives gained
}

// Sums walks sorted rows. They stem from so many rows of input, and none is above the heaviest weight.
func (w *Walker[F]) Sums(ctx context.Context, pool scoresort.Pool, sorted []Row[F], rows int, heaviest float64, want Want) (Sums, error) {
	w.weights, w.want = WeightGrid(heaviest, rows), want
	w.cut(sorted, scoresort.Shares(pool, len(sorted)))
	w.each(ctx, pool, (*stretch[F]).weigh)
	var total point
	for i := range w.stretches {
		s := &w.stretches[i]
		s.start, total = total, total.plus(s.start)
	}
	sums := Sums{Positive: w.weights.Units(total.positive), Negative: w.weights.Units(total.negative)}
	if !w.weights.Resolves(sums.Positive, sums.Negative, rows) {
		return Sums{}, nil
	}
	w.pairs, w.precision = TermGrids(sums.Positive, sums.Negative, rows)
	w.each(ctx, pool, (*stretch[F]).walk)
	var misordered, pr, ap Fixed
	for i := range w.stretches {
		s := &w.stretches[i]
		misordered, pr, ap = misordered.Plus(s.misordered), pr.Plus(s.pr), ap.Plus(s.ap)
	}
	sums.Misordered = w.pairs.Units(misordered) / w.pairs.Scale
	sums.PR, sums.AP = w.precision.Units(pr)/w.precision.Scale, w.precision.Units(ap)/w.precision.Scale
	return sums, ctx.Err()
}

func (w *Walker[F]) cut(sorted []Row[F], shares int) {
	if cap(w.stretches) < shares {
		w.stretches = make([]stretch[F], shares)
	}
	w.stretches = w.stretches[:shares]
	from := 0
	for i := range w.stretches {
		to := max(from, len(sorted)*(i+1)/shares)
		if to > from {
			to = scoresort.RunEnd(sorted, to-1)
		}
		w.stretches[i].rows, from = sorted[from:to], to
	}
}

func (w *Walker[F]) each(ctx context.Context, pool scoresort.Pool, work func(*stretch[F], context.Context, *plan)) {
	if len(w.stretches) == 1 {
		work(&w.stretches[0], ctx, &w.plan)
		return
	}
	pool.Parallel(len(w.stretches), func(_, i int) { work(&w.stretches[i], ctx, &w.plan) })
}

// weigh leaves the stretch's own weights in start.
func (s *stretch[F]) weigh(_ context.Context, p *plan) {
	s.start = weigh(s.rows, p.weights)
}

func (s *stretch[F]) walk(ctx context.Context, p *plan) {
	s.misordered, s.pr, s.ap = Fixed{}, Fixed{}, Fixed{}
	s.points[0] = s.start
	at := s.start
	for from := 0; from < len(s.rows) && ctx.Err() == nil; from += blockRows {
		to := min(from+blockRows, len(s.rows))
		following := ^s.rows[to-1].Key()
		if to < len(s.rows) {
			following = s.rows[to].Key()
		}
		points, gains := s.findSteps(s.rows[from:to], following, &at, p.weights)
		s.addSteps(s.gains[:gains], p)
		s.points[0] = s.points[points]
	}
}

func weigh[F Float](rows []Row[F], g Grid) point {
	var net, negative Fixed
	for i := range rows {
		w := g.Fix(float64(rows[i].Weight()))
		net = net.Plus(w)
		negative = Fixed{negative.Whole - min(w.Whole, 0), negative.Fraction - min(w.Fraction, 0)}
	}
	return point{net.Plus(negative), negative}
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (s *stretch[F]) findSteps(rows []Row[F], following uint64, at *point, g Grid) (points, gains int) {
	t, f := at.positive, at.negative
	gained := bit(t != s.points[0].positive)
	for i := range rows {
		next := following
		if i+1 < len(rows) {
			next = rows[i+1].Key()
		}
		w := g.Fix(float64(rows[i].Weight()))
		sign := (w.Whole | w.Fraction) >> 63
		t = Fixed{t.Whole + w.Whole&^sign, t.Fraction + w.Fraction&^sign}
		f = Fixed{f.Whole - w.Whole&sign, f.Fraction - w.Fraction&sign}
		s.points[(points+1)&(2*blockRows-1)] = point{t, f}
		s.gains[gains&(blockRows-1)] = uint16(points)
		end := bit(next != rows[i].Key())
		gained |= int(sign + 1)
		points += end
		gains += end & gained
		gained &^= end
	}
	*at = point{t, f}
	return points, gains
}

func (s *stretch[F]) addSteps(gains []uint16, p *plan) {
	g := p.weights
	misordered, pr, ap := s.misordered, s.pr, s.ap
	for _, i := range gains {
		a, b := &s.points[i&(blockRows-1)], &s.points[i&(blockRows-1)+1]
		t0, f0, t1, f1 := g.Units(a.positive), g.Units(a.negative), g.Units(b.positive), g.Units(b.negative)
		if t1 == t0 {
			continue
		}
		misordered = misordered.Plus(p.pairs.Fix(formula.MisorderedPairs(t0, f0, t1, f1)))
		if p.want.PR {
			pr = pr.Plus(p.precision.Fix(formula.InterpolatedPrecision(t0, f0, t1, f1)))
		}
		if p.want.AP {
			ap = ap.Plus(p.precision.Fix(formula.StepPrecision(t0, f0, t1, f1)))
		}
	}
	s.misordered, s.pr, s.ap = misordered, pr, ap
}
