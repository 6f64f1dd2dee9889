package formula

// SortKey returns a number whose bits, read as an integer, fall as the score rises and are the same for −0 and 0.
//
//xgeval:map
func SortKey[F Float](score F) F {
	if score < 0 {
		return score
	}
	return subBits(pattern[F](1<<31-1, 1<<63-1), abs(score))
}

// Level rises with the score: evenly while its size is below unit, and by about 1 for each doubling from there.
// That spreads probabilities and margins alike.
func Level[F Float](score, unit F) F {
	distance, shifter := subBits(abs(score)+unit, unit), pattern[F](0x4b000000, 0x4330000000000000)
	whole := addBits(shiftDown(distance), shifter) - shifter
	fraction := addBits(andBits(distance, pattern[F](1<<23-1, 1<<52-1)), 1) - 1
	if score < 0 {
		return -(whole + fraction)
	}
	return whole + fraction
}

// Cell returns a number whose lowest 16 bits count the steps of 1/scale from the top Level down to the score's.
//
//xgeval:map
func Cell[F Float](score F, unit, top, scale F) F {
	steps := F((top - Level(score, unit)) * scale)
	return smaller(larger(steps, 0), 1<<16-1) + pattern[F](0x4b000000, 0x4330000000000000)
}
