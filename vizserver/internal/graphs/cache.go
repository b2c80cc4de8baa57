package graphs

import "sync"

const (
	// cacheBytes bounds the source text behind each half of a cache.
	cacheBytes = 4 << 20
	// entryBytes is what any entry is taken to cost besides its text.
	entryBytes = 8 << 10
)

// A cache keeps what was used lately. When its newer half is full, the older half goes.
type cache[K comparable, V any] struct {
	mu           sync.Mutex
	newer, older map[K]entry[V]
	size         int
}

type entry[V any] struct {
	value V
	size  int
}

func (c *cache[K, V]) get(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.find(key)
}

// put stores a value that was made from size bytes of text. If the key has a value for which keep returns true, that
// one stays. put returns the value that the cache then holds, so that callers who race all use the same one.
func (c *cache[K, V]) put(key K, value V, size int, keep func(V) bool) V {
	c.mu.Lock()
	defer c.mu.Unlock()
	if present, ok := c.find(key); ok && keep(present) {
		return present
	}
	c.add(key, entry[V]{value, size + entryBytes})
	return value
}

func (c *cache[K, V]) find(key K) (V, bool) {
	found, ok := c.newer[key]
	if ok {
		return found.value, true
	}
	found, ok = c.older[key]
	if ok {
		c.add(key, found)
	}
	return found.value, ok
}

func (c *cache[K, V]) add(key K, e entry[V]) {
	if c.newer == nil || c.size > cacheBytes {
		c.older, c.newer, c.size = c.newer, map[K]entry[V]{}, 0
	}
	c.size += e.size - c.newer[key].size
	c.newer[key] = e
}
