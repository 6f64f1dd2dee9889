//go:build cuda

package cuda

import (
	"math"

	"github.com/xgeval/xgeval/internal/curve"
	"github.com/xgeval/xgeval/metric"
)

// The shapes of kernels/sort.cu and kernels/curve.cu.
const (
	digitBits     = 8
	digits        = 1 << digitBits
	sortTileRows  = 16 * digits
	curveThreads  = 128
	curveTileRows = 15 * curveThreads
	scanThreads   = 512
	mostBlocks    = 4096 // of a kernel whose blocks each leave a result
)

// mostSortedRows keeps positions within 32 bits.
const mostSortedRows = 1 << 31

// A survey is what a pass over the rows finds out before they are sorted.
type survey struct {
	heaviest  float64
	bad, soft uint32 // whether any row is invalid, or has a label between 0 and 1
}

// areaState is State in kernels/curve.cu, and stretch stands for its Stretch.
type (
	areaState struct {
		grid               curve.Grid
		pairs, precision   curve.Shifts
		wantPR, wantAP     uint32
		positive, negative curve.Fixed
		misordered, pr, ap struct{ coarse, fine float64 }
	}
	stretch [9]int64
)

// keptBatch is a batch that has passed its survey and cannot change.
type keptBatch[F metric.Float] struct {
	*Batch[F]
	survey survey
}

// Keep checks the rows for auc and its kin, and returns them in a form that outlives the batch. It is for
// package metric, which finds and explains the bad row if ok is false.
func (b *Batch[F]) Keep() (kept metric.Batch[F], ok bool, err error) {
	k := keptBatch[F]{Batch: &Batch[F]{rows: b.rows}}
	err = b.run(func(j *job) {
		if k.survey = b.survey(j); k.survey.bad != 0 {
			return
		}
		for _, column := range k.columns() {
			if b.borrowed {
				*column = clone(j, *column)
			} else if column.length > 0 {
				j.share(column.address)
			}
		}
		k.lease = j.keep()
	})
	if k.lease == nil {
		return nil, false, err
	}
	return k, true, nil
}

// lentBatch is a batch in an accumulator that ends before the batch can change, so keeping it takes nothing.
type lentBatch[F metric.Float] struct{ *Batch[F] }

func (b lentBatch[F]) Keep() (kept metric.Batch[F], ok bool, err error) {
	k := keptBatch[F]{Batch: b.Batch}
	err = b.run(func(j *job) { k.survey = b.survey(j) })
	return k, err == nil && k.survey.bad == 0, err
}

// Areas32 sorts rows on the device, and returns the sums of each column's curves. It is for package metric,
// which does the work itself if ok is false.
func (b *Backend) Areas32(host []metric.Data[float32], kept []metric.Batch[float32], want curve.Want) (sums []curve.Sums, ok bool, err error) {
	return areas(b, host, kept, want)
}

// Areas64 is [Backend.Areas32] for float64.
func (b *Backend) Areas64(host []metric.Data[float64], kept []metric.Batch[float64], want curve.Want) (sums []curve.Sums, ok bool, err error) {
	return areas(b, host, kept, want)
}

func areas[F metric.Float](b *Backend, host []metric.Data[F], kept []metric.Batch[F], want curve.Want) (sums []curve.Sums, ok bool, err error) {
	var p problem[F]
	var leases []*lease
	for _, batch := range kept {
		k, ours := batch.(keptBatch[F])
		if !ours || k.backend != b {
			return nil, false, nil
		}
		p.add(k.rows, k.survey)
		leases = append(leases, k.lease)
	}
	err = b.using(leases, func(j *job) {
		for _, weighted := range []bool{false, true} {
			if alike := withWeights(host, weighted); len(alike) > 0 {
				part := uploadRows(j, alike...)
				p.add(part, part.survey(j))
			}
		}
		ok = p.rows > 0 && p.bad == 0 && p.entries() <= mostSortedRows
		for column := 0; ok && column < p.parts[0].shape.PerRow; column++ {
			j.scope(func() {
				s, resolved := p.sum(j, p.sort(j, column), want)
				sums, ok = append(sums, s), resolved
			})
		}
	})
	return sums, ok && err == nil, err
}

// withWeights returns the parts that have weights, or those that do not, with only the fields that are ranked.
func withWeights[F metric.Float](parts []metric.Data[F], weighted bool) (alike []metric.Data[F]) {
	for _, d := range parts {
		if len(d.Labels) > 0 && weighted == (len(d.Weights) > 0) {
			alike = append(alike, metric.Data[F]{Predictions: d.Predictions, Labels: d.Labels, Weights: d.Weights, Targets: d.Targets})
		}
	}
	return alike
}

func (r rows[F]) survey(j *job) survey {
	result, shape := upload(j, []survey{{}}), threadEach(r.shape.Rows)
	shape.blocks = min(shape.blocks, mostBlocks)
	j.launch(sized[F](&curvePTX, "survey"), shape,
		r.predictions, r.labels, r.weights, number(r.shape.Rows), number(r.shape.PerRow), number(r.shape.Targets), result)
	return downloadOne(j, result)
}

// A problem is all the rows that are ranked together.
type problem[F metric.Float] struct {
	parts []rows[F]
	rows  int
	survey
}

func (p *problem[F]) add(part rows[F], s survey) {
	p.parts, p.rows = append(p.parts, part), p.rows+part.shape.Rows
	p.survey = survey{max(p.heaviest, s.heaviest), p.bad | s.bad, p.soft | s.soft}
}

// entries is the number of rows to sort: one with a soft label counts once for each class.
func (p *problem[F]) entries() int { return p.rows << p.soft }

// tableRows includes the weightless rows that fill the last tile.
func (p *problem[F]) tableRows() int { return ceilDiv(p.entries(), sortTileRows) * sortTileRows }

// sort returns the keys and weights for one column of predictions, by descending score.
func (p *problem[F]) sort(j *job, column int) array[F] {
	length := p.tableRows()
	table, spare := allocate[F](j, 2*length), allocate[F](j, 2*length)
	fill(j, table.slice(p.entries(), length), math.MaxUint8)
	fill(j, table.slice(length+p.entries(), 2*length), 0)
	rest := table
	for _, r := range p.parts {
		j.launch(sized[F](&curvePTX, "tabulate"), threadEach(r.shape.Rows), r.predictions, r.labels, r.weights,
			number(r.shape.Rows), number(r.shape.PerRow), number(r.shape.Targets), number(column), rest, number(length), number(p.soft))
		rest = rest.slice(r.shape.Rows<<p.soft, rest.length)
	}

	tiles := grid{blocks: length / sortTileRows, threads: digits}
	counts, totals := allocate[uint32](j, digits*tiles.blocks), allocate[uint32](j, digits)
	for shift := 0; shift < 8*sizeOf[F](); shift += digitBits {
		j.launch(sized[F](&sortPTX, "countDigits"), tiles, table, number(shift), counts)
		j.launch(kernel{&sortPTX, "placeDigits"}, scans(digits, tiles.blocks), counts, number(tiles.blocks), totals)
		j.launch(sized[F](&sortPTX, "scatter"), tiles, table, spare, number(shift), counts, totals)
		table, spare = spare, table
	}
	return table
}

// sum walks a sorted table. It gives up if the weights are too far apart for the grid.
func (p *problem[F]) sum(j *job, table array[F], want curve.Want) (sums curve.Sums, resolved bool) {
	s := areaState{grid: curve.WeightGrid(p.heaviest, p.rows), wantPR: flag(want.PR), wantAP: flag(want.AP)}
	count := ceilDiv(p.tableRows(), curveTileRows)
	tiles := grid{blocks: ceilDiv(count, ceilDiv(count, mostBlocks)), threads: curveThreads}
	stretches, state := allocate[stretch](j, tiles.blocks), upload(j, []areaState{s})
	j.launch(sized[F](&curvePTX, "sumTiles"), tiles, table, number(p.tableRows()), stretches, state)
	j.launch(kernel{&curvePTX, "joinShares"}, scans(1, tiles.blocks), stretches, number(tiles.blocks), state)
	s = downloadOne(j, state)
	sums = curve.Sums{Positive: s.grid.Units(s.positive), Negative: s.grid.Units(s.negative)}
	if j.err != nil || !s.grid.Resolves(sums.Positive, sums.Negative, p.rows) {
		return sums, false
	}

	s.pairs, s.precision = curve.TermShifts(sums.Positive, sums.Negative, p.rows)
	state = upload(j, []areaState{s})
	j.launch(sized[F](&curvePTX, "sumTerms"), tiles, table, number(p.tableRows()), stretches, state)
	s = downloadOne(j, state)
	sums.Misordered, sums.PR, sums.AP = s.misordered.coarse+s.misordered.fine, s.pr.coarse+s.pr.fine, s.ap.coarse+s.ap.fine
	return sums, true
}

// scans returns the grid for so many prefix sums, each over so many values.
func scans(count, length int) grid {
	return grid{blocks: count, threads: min(scanThreads, ceilDiv(length, warpSize)*warpSize)}
}

func flag(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}
