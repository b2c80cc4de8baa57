package server

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// keyFrom returns the key that a live stream opens with, or nil.
func keyFrom(t *testing.T, s *Server, query string, changes ...requestChange) []byte {
	t.Helper()
	rest, found := strings.CutPrefix(call(s, "GET /api/live"+query, "", changes...).Body.String(), "event: key\ndata: ")
	if !found {
		return nil
	}
	var given api.RenewalKey
	is.New(t).NoErr(json.NewDecoder(strings.NewReader(rest)).Decode(&given))
	return given.Key
}

func TestRenewalOpensOnlyWithTheRightKey(t *testing.T) {
	first := newServer(t)
	fullKey := keyFrom(t, first, "?renewable=true")
	readKey := keyFrom(t, first, "?renewable=true", bearer(first.access.readToken))
	newToken := strings.Repeat("f", 64)
	readToken := newServer(t, func(o *Options) { o.Token = newToken }).access.readToken
	same := Renewal{Secret: "secret", Port: 8322}
	for name, c := range map[string]struct {
		key       []byte
		next      Renewal
		readOnly  bool
		challenge string
		change    requestChange
		want      string
	}{
		"a full tab":                  {fullKey, same, false, "asked", bearer(""), newToken},
		"a read-only tab":             {readKey, same, true, "asked", bearer(""), readToken},
		"read-only, asking for more":  {readKey, same, false, "asked", bearer(""), ""},
		"an answer to another ask":    {fullKey, same, false, "other", bearer(""), ""},
		"another user's server":       {fullKey, Renewal{Secret: "other", Port: 8322}, false, "asked", bearer(""), ""},
		"passed on to another port":   {fullKey, Renewal{Secret: "secret", Port: 9000}, false, "asked", bearer(""), ""},
		"passed on to another host":   {fullKey, same, false, "asked", toHost("localhost:8322"), ""},
		"asked from another machine":  {fullKey, same, false, "asked", fromAnotherMachine, ""},
		"a server that has no secret": {fullKey, Renewal{}, false, "asked", bearer(""), ""},
	} {
		t.Run(name, func(t *testing.T) {
			is := is.New(t)
			next := newServer(t, func(o *Options) { o.Token, o.Renewal = newToken, c.next })
			response := call(next, "POST /api/renewal", fmt.Sprintf(`{"challenge": %q, "read_only": %t}`, c.challenge, c.readOnly), c.change)
			block, err := aes.NewCipher(c.key)
			is.NoErr(err)
			gcm, err := cipher.NewGCMWithRandomNonce(block)
			is.NoErr(err)
			token, _ := gcm.Open(nil, nil, decode[api.Renewal](t, response).SealedToken, []byte("asked"))
			is.Equal(string(token), c.want)
		})
	}
}

func TestOnlyALocalTabThatAsksGetsAKey(t *testing.T) {
	is, s := is.New(t), newServer(t)
	is.Equal(len(keyFrom(t, s, "?renewable=true")), 32)
	is.Equal(keyFrom(t, s, ""), nil)
	is.Equal(keyFrom(t, s, "?renewable=true", bearer("wrong")), nil)
	is.Equal(keyFrom(t, s, "?renewable=true", fromAnotherMachine), nil)
}
