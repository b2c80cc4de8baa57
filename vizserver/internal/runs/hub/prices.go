package hub

import "github.com/cwviz/cwviz/vizserver/internal/model/price"

// Prices returns the prices that runs are shown at. If the user has changed them, every run is priced again.
func (h *Hub) Prices() *price.Table {
	table := h.priceFile.Table()
	if h.prices.Swap(table) != table {
		for _, entry := range h.Catalog.ForgetTotals() {
			h.subscribers.noteChange(entry)
		}
	}
	return table
}

// updatePrices has the run shown at the prices that the hub last found. The caller holds r.mu.
func (r *Run) updatePrices(m *model) {
	if table := r.hub.prices.Load(); table != m.prices {
		// The forecast rests on dollars at the old prices, those of past runs too.
		m.prices, m.forecaster, m.hasPast = table, nil, false
		m.invalidate()
	}
}
