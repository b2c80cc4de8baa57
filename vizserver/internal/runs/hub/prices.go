package hub

import "github.com/cwviz/cwviz/vizserver/internal/model/price"

// Prices returns the prices that runs are shown at.
func (h *Hub) Prices() *price.Table { return nil }
