package price

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

const (
	format = 1
	// mostUSD is far above any price, and keeps every sum finite.
	mostUSD = 1e6
)

// file is the form of the list prices and of the user's own. docs/cost.md describes it.
type file struct {
	Format       int                   `json:"format"`
	Date         string                `json:"date"`
	Source       string                `json:"source"`
	Factor       *float64              `json:"factor"`
	SearchUSD    *float64              `json:"web_search_usd"`
	USOnlyFactor *float64              `json:"us_only_factor"`
	Models       map[string]modelEntry `json:"models"`
}

type modelEntry struct {
	ratesEntry
	Fast *ratesEntry `json:"fast"`
	Long *struct {
		ratesEntry
		Above int64 `json:"above_tokens"`
	} `json:"long_prompt"`
}

type ratesEntry struct {
	Input        *float64 `json:"input"`
	Output       *float64 `json:"output"`
	CacheRead    *float64 `json:"cache_read"`
	CacheWrite5m *float64 `json:"cache_write_5m"`
	CacheWrite1h *float64 `json:"cache_write_1h"`
}

// usualModel gives the ratios of the cache's rates to that of input, for a model that the list does not have.
var usualModel = model{usual: Rates{Input: 1, CacheRead: 0.1, CacheWrite5m: 1.25, CacheWrite1h: 2}}

func (t *Table) clone() *Table {
	copied := &Table{date: t.date, models: map[string]*model{}, searchUSD: t.searchUSD, usOnlyFactor: t.usOnlyFactor, factor: t.factor}
	maps.Copy(copied.models, t.models)
	return copied
}

// with returns a table in which a file's prices replace those of t.
func (t *Table) with(text []byte) (*Table, error) {
	read, err := decode(text)
	if err != nil {
		return nil, err
	}
	table := t.clone()
	table.date = read.Date
	err = errors.Join(set(&table.factor, "factor", read.Factor), set(&table.searchUSD, "web_search_usd", read.SearchUSD),
		set(&table.usOnlyFactor, "us_only_factor", read.USOnlyFactor))
	if err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(read.Models)) {
		key, entry := strings.ToLower(strings.TrimSpace(id)), read.Models[id]
		if table.models[key], err = entry.over(cmp.Or(t.lookUp(key), &usualModel)); err != nil {
			return nil, fmt.Errorf("model %q: %w", id, err)
		}
	}
	return table, nil
}

// over returns the model of an entry. What the entry leaves out keeps the proportions that it has in the listed model.
func (e *modelEntry) over(listed *model) (*model, error) {
	usual, err := e.rates(listed.usual)
	if err != nil {
		return nil, err
	}
	m := &model{usual: usual, fast: scaled(listed.fast, listed.usual, usual), long: scaled(listed.long, listed.usual, usual), longAbove: listed.longAbove}
	if e.Fast != nil {
		fast, err := e.Fast.rates(usual)
		if err != nil {
			return nil, fmt.Errorf("fast: %w", err)
		}
		m.fast = &fast
	}
	if e.Long != nil {
		long, err := e.Long.rates(usual)
		if err != nil {
			return nil, fmt.Errorf("long_prompt: %w", err)
		}
		if e.Long.Above <= 0 || e.Long.Above%run.PromptTier != 0 {
			return nil, fmt.Errorf(`long_prompt: "above_tokens" has to be %d or a multiple of it`, run.PromptTier)
		}
		m.long, m.longAbove = &long, e.Long.Above
	}
	return m, nil
}

// rates fills in the cache's rates that are left out, in the ratio to input that they have in like.
func (e *ratesEntry) rates(like Rates) (Rates, error) {
	if e.Input == nil || e.Output == nil {
		return Rates{}, errors.New(`it needs "input" and "output", in dollars for a million tokens`)
	}
	by := ratio(*e.Input, like.Input)
	r := Rates{CacheRead: like.CacheRead * by, CacheWrite5m: like.CacheWrite5m * by, CacheWrite1h: like.CacheWrite1h * by}
	err := errors.Join(set(&r.Input, "input", e.Input), set(&r.Output, "output", e.Output), set(&r.CacheRead, "cache_read", e.CacheRead),
		set(&r.CacheWrite5m, "cache_write_5m", e.CacheWrite5m), set(&r.CacheWrite1h, "cache_write_1h", e.CacheWrite1h))
	return r, err
}

// scaled changes special rates by as much as the usual ones have changed.
func scaled(special *Rates, from, to Rates) *Rates {
	if special == nil {
		return nil
	}
	return &Rates{
		special.Input * ratio(to.Input, from.Input), special.Output * ratio(to.Output, from.Output), special.CacheRead * ratio(to.CacheRead, from.CacheRead),
		special.CacheWrite5m * ratio(to.CacheWrite5m, from.CacheWrite5m), special.CacheWrite1h * ratio(to.CacheWrite1h, from.CacheWrite1h),
	}
}

func ratio(a, b float64) float64 {
	if b < 1/mostUSD {
		return 0
	}
	return a / b
}

func set(field *float64, name string, given *float64) error {
	switch {
	case given == nil:
	case *given < 0 || *given > mostUSD:
		return fmt.Errorf("%q is %v, and has to be from 0 to %.0f", name, *given, mostUSD)
	default:
		*field = *given
	}
	return nil
}

func decode(text []byte) (read file, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&read)
	switch {
	// The fields of a later format are no fault of the file's, so the number is looked at first.
	case read.Format > format:
		return read, fmt.Errorf("it has format %d, and this cwviz reads only format %d", read.Format, format)
	case err != nil:
		return read, explain(err, text)
	case len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0:
		return read, fmt.Errorf("line %d: there is more text after the closing brace", lineAt(text, decoder.InputOffset()))
	case read.Format != format:
		return read, fmt.Errorf(`it needs "format": %d`, format)
	}
	return read, nil
}

// explain words a decoder's error for the person who wrote the file.
func explain(err error, text []byte) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: it is not JSON: %w", lineAt(text, syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wanted := map[reflect.Kind]string{reflect.String: "a string", reflect.Float64: "a number", reflect.Map: "an object", reflect.Struct: "an object"}[mismatch.Type.Kind()]
		return fmt.Errorf("line %d: found %s where %s belongs", lineAt(text, mismatch.Offset), mismatch.Value, cmp.Or(wanted, "a whole number"))
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it is empty, or ends before its closing brace")
	}
	return errors.New(strings.TrimPrefix(err.Error(), "json: "))
}

func lineAt(text []byte, offset int64) int {
	return 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n"))
}
