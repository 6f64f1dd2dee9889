package curve

import "github.com/xgeval/xgeval/internal/scoresort"

// These loops are where the time goes. They do what Grid.Fix and Grid.Units do, but few weights have a fraction
// of a unit, and so they leave that part to a branch.

// addWeights adds the weights of the rows to passed.
func addWeights[F Float](rows []Row[F], g *Grid, passed *weights) {
	scale, net, negative := g.Scale, int64(0), int64(0)
	for i := range rows {
		units := float64(float64(rows[i].Weight()) * scale)
		whole := int64(units)
		if units != float64(whole) {
			passed.addFraction(int64((units - float64(whole)) * g.Parts))
		}
		net += whole
		negative -= whole & (whole >> 63)
	}
	passed.positive.Whole += net + negative
	passed.negative.Whole += negative
}

// findSteps adds the weights of at most blockSteps rows to passed, and notes the sums wherever the score
// changes and after the last row. It returns the number of changes.
func findSteps[F Float](rows []Row[F], g *Grid, passed *weights, s *steps) int {
	scale, count, last := g.Scale, 0, rows[0].Key()
	t, tFraction := passed.positive.Whole, g.fraction(passed.positive.Fraction)
	f, fFraction := passed.negative.Whole, g.fraction(passed.negative.Fraction)
	for i := range rows {
		key := rows[i].Key()
		count += scoresort.OneIf(key != last)
		last = key
		units := float64(float64(rows[i].Weight()) * scale)
		whole := int64(units)
		if units != float64(whole) {
			passed.addFraction(int64((units - float64(whole)) * g.Parts))
			tFraction, fFraction = g.fraction(passed.positive.Fraction), g.fraction(passed.negative.Fraction)
		}
		negative := whole & (whole >> 63)
		t += whole - negative
		f -= negative
		s.t[1+int(uint8(count))], s.f[1+int(uint8(count))] = float64(t)+tFraction, float64(f)+fFraction
	}
	passed.positive.Whole, passed.negative.Whole = t, f
	return count
}

// findUnitSteps is findSteps for weights of 1 and −1, whose sums are exact in floating point.
func findUnitSteps[F Float](rows []Row[F], g *Grid, passed *weights, s *steps) int {
	half, count, last := g.Scale*0.5, 0, rows[0].Key()
	t, f := float64(passed.positive.Whole), float64(passed.negative.Whole)
	for i := range rows {
		key := rows[i].Key()
		count += scoresort.OneIf(key != last)
		last = key
		signed := float64(float64(rows[i].Weight()) * half)
		t += half + signed
		f += half - signed
		s.t[1+int(uint8(count))], s.f[1+int(uint8(count))] = t, f
	}
	passed.positive.Whole, passed.negative.Whole = int64(t), int64(f)
	return count
}

// countNegatives returns how many rows are of the negative class.
func countNegatives[F Float](rows []Row[F]) int {
	count := 0
	for i := range rows {
		count += rows[i].Sign()
	}
	return count
}
