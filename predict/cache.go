package predict

import (
	"cmp"
	"container/list"
	"context"
	"errors"
	"sync"
	"sync/atomic"
)

// DefaultCacheBytes is the bound on a predictor's cache unless [Options] gives another.
const DefaultCacheBytes = 1 << 30

// Cache registers a copy of x, base margin included, and returns that copy. The predictor keeps its
// margins, on a GPU with the rows: asking for it again walks no tree, and asking for more rounds
// walks only the new ones. Nothing can change the copy, so the margins are never stale.
//
// When the cache is full it forgets the margins that were used longest ago; their tables stay
// valid. A table that alone exceeds the bound is refused.
func (p *Predictor) Cache(x Features) (Features, error) {
	in := input{Features: x, engine: p.engine}
	if err := in.bind(); err != nil {
		return Features{}, err
	}
	const bookkeeping = 1 << 10 // so that empty tables are bounded too
	size := bookkeeping + x.bytes() + 4*int64(in.rows*in.outputs)
	if size > p.cache.limit {
		return Features{}, badConfig("the table needs %d bytes, but the cache is bounded to %d; raise the bound or predict without it",
			size, p.cache.limit)
	}
	in.Features = x.clone()
	x = in.Features
	x.cached = &dataset{input: in, size: size}
	return x, p.cache.admit(x.cached)
}

// Release removes a table from the cache. It can still be used, as an ordinary one.
func (p *Predictor) Release(x Features) error {
	if !p.cache.knows(x.cached) {
		return nil
	}
	x.cached.released.Store(true)
	p.cache.mutex.Lock()
	p.cache.unlist(x.cached)
	p.cache.mutex.Unlock()
	return forget(x.cached)
}

// CachedBytes returns the size of the tables and margins that the cache holds now.
func (p *Predictor) CachedBytes() int64 {
	p.cache.mutex.Lock()
	defer p.cache.mutex.Unlock()
	return p.cache.used
}

func (p *Predictor) computeCached(ctx context.Context, dst []float32, r *recipe, d *dataset) ([]float32, error) {
	dst = resized(dst, d.rows*r.width)
	err := d.use(func(w *workspace) error {
		if err := w.advance(ctx, p.trees.from, p.trees.to); err != nil {
			return err
		}
		return w.read(ctx, dst, r, 0)
	})
	if err != nil {
		return nil, err
	}
	return dst, nil
}

// A dataset is a registered table.
type dataset struct {
	input
	size     int64
	released atomic.Bool
	place    atomic.Pointer[list.Element] // nil while it is not in the cache

	mutex sync.Mutex
	work  *workspace // nil until used, and once forgotten
}

// use runs f on the table's margins.
func (d *dataset) use(f func(*workspace) error) error {
	if d.closed.Load() {
		return errClosed
	}
	// Admitting locks the tables that it evicts, so it must come before this one's lock.
	if err := d.cache.admit(d); err != nil {
		return err
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.work == nil {
		w := new(workspace)
		if err := w.open(&d.input, span{0, d.rows}); err != nil {
			return err
		}
		d.work = w
	}
	err := f(d.work)
	d.work.trim()
	if d.place.Load() == nil { // evicted meanwhile
		err = errors.Join(err, d.dropWork())
	}
	return err
}

func (d *dataset) dropWork() error {
	w := d.work
	if d.work = nil; w == nil {
		return nil
	}
	return w.close()
}

func forget(datasets ...*dataset) (err error) {
	for _, d := range datasets {
		d.mutex.Lock()
		err = errors.Join(err, d.dropWork())
		d.mutex.Unlock()
	}
	return err
}

// A cache lists datasets, the one used last in front, and keeps their total size within a limit.
type cache struct {
	mutex       sync.Mutex
	order       list.List
	used, limit int64
}

func (c *cache) setLimit(bytes int64) error {
	if bytes < 0 {
		return badConfig("the cache cannot be bounded to %d bytes", bytes)
	}
	c.limit = cmp.Or(bytes, DefaultCacheBytes)
	return nil
}

// knows reports whether d was registered here, not with another predictor, and is not released.
func (c *cache) knows(d *dataset) bool { return d != nil && &d.cache == c && !d.released.Load() }

func (c *cache) admit(d *dataset) error {
	c.mutex.Lock()
	if place := d.place.Load(); place != nil {
		c.order.MoveToFront(place)
	} else if !d.released.Load() {
		d.place.Store(c.order.PushFront(d))
		c.used += d.size
	}
	evicted := c.shrink(c.limit)
	c.mutex.Unlock()
	return forget(evicted...)
}

func (c *cache) clear() error {
	c.mutex.Lock()
	evicted := c.shrink(0)
	c.mutex.Unlock()
	return forget(evicted...)
}

func (c *cache) shrink(size int64) (evicted []*dataset) {
	for c.used > size {
		d := c.order.Back().Value.(*dataset)
		c.unlist(d)
		evicted = append(evicted, d)
	}
	return evicted
}

func (c *cache) unlist(d *dataset) {
	if place := d.place.Swap(nil); place != nil {
		c.order.Remove(place)
		c.used -= d.size
	}
}
