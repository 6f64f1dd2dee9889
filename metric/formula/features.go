package formula

// Blanked returns NaN for the value that means missing, and any other as it is.
//
//xgeval:map
func Blanked[F Float](x, missing F) F {
	if x == missing {
		return nan[F]()
	}
	return x
}

// OrZero returns 0 for NaN, and any other value as it is.
//
//xgeval:map
func OrZero[F Float](x F) F {
	if abs(x) >= 0 {
		return x
	}
	return 0
}
