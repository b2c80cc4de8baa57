package controldir_test

import (
	"testing"

	"github.com/cwviz/cwviz/hookfwd/controldir"
)

func TestParseCap(t *testing.T) {
	for text, want := range map[string]float64{
		"20": 20, "$7.50": 7.5, ".5": 0.5, "1000000": 1e6,
		"": 0, "0": 0, "-1": 0, "1,500": 0, "1.2.3": 0, "NaN": 0, "Inf": 0, "1e3": 0, "0x10": 0, "1_0": 0, "1000001": 0,
	} {
		if got, err := controldir.ParseCap(text); (err == nil) != (want > 0) || err == nil && got != want {
			t.Errorf("ParseCap(%q) = %v, %v", text, got, err)
		}
	}
}
