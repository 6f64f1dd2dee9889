// Package curve sorts weighted rows by score and walks them, to give ROC and precision-recall curves and
// the areas under them.
//
// # The arithmetic of the areas
//
// Every sum is exact, so threads, a GPU and any order among tied rows give the same bits.
//
//  1. A row of label y and weight w has positive weight y·w and negative weight (1 − y)·w, each operation
//     rounded to the input's width. Both are fixed on WeightGrid(heaviest w, rows).
//  2. Rows go by descending score, with −0 equal to 0. A step is all rows of one score. Before and after
//     it, the running sums are read with Units, as (t0, f0) and (t1, f1). The last are the totals.
//  3. The terms of each step are the formulas named in Sums; they are 0 if t0 = t1. Each is split in
//     two by its TermShifts, the parts are added up separately, and last the two sums.
//
// If the grid does not resolve the totals, a slower walk in floating point takes over, on the host.
package curve
