package scoresort

// threadRows is the least work that pays for a thread.
const threadRows = 1 << 16

// Pool runs tasks on several threads, as the CPU back end does.
type Pool interface {
	Threads() int
	Parallel(tasks int, work func(worker, task int))
}

// Shares returns how many threads of the pool, which may be nil, so many rows are worth.
func Shares(pool Pool, rows int) int {
	if pool == nil || rows < 2*threadRows {
		return 1
	}
	return min(pool.Threads(), rows/threadRows)
}

// ShareStart returns the first of n rows that falls to a share.
func ShareStart(n, share, shares int) int { return int(int64(n) * int64(share) / int64(shares)) }

// Each runs work for each share, at the same time.
func Each(pool Pool, shares int, work func(share int)) {
	if shares == 1 {
		work(0)
		return
	}
	pool.Parallel(shares, func(_, share int) { work(share) })
}
