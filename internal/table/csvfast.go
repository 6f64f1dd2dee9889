package table

type step struct{}

func planSteps([][]target, separator) []step { return nil }

func (f *csvFile) regularRows(_ *Block, p int) int { return p }
