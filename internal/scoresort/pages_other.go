//go:build !linux

package scoresort

func adviseHugePages[F Float]([]Row[F]) {}
