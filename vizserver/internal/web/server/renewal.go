package server

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// Renewal lets a tab that was open before a restart get the new token, although anyone may hold the port in between.
//
// The live stream gives each tab a key, which the next server of the same user can derive again. When the stream breaks,
// the tab sends nothing but a random challenge. The answer is the token, encrypted with that key and tied to the challenge.
// So an answer that the tab can decrypt proves the server, and an answer is useless to anyone without the key.
//
// The key depends on the port and on the Host header. A program on the tab's port therefore gains nothing by passing the
// challenge on to a real server elsewhere. It also depends on the tab's right, so a read-only tab cannot read the full token.
type Renewal struct {
	// Secret outlives the server. With none, tabs get no key.
	Secret string
	// Port is the one that the server listens on.
	Port int
}

// key is nil for a request that gets none. That includes one from another machine, since the key would cross the
// network in the clear and stay of use after the token has changed.
func (n Renewal) key(r *http.Request, readOnly bool) []byte {
	if n.Secret == "" || !fromLoopback(r) {
		return nil
	}
	mac := hmac.New(sha256.New, []byte(n.Secret))
	fmt.Fprintf(mac, "read only %t, port %d, host %s", readOnly, n.Port, r.Host)
	return mac.Sum(nil)
}

func (s *Server) renewToken(w http.ResponseWriter, r *http.Request) {
	var asked api.RenewalRequest
	if !readJSON(w, r, &asked) {
		return
	}
	key := s.Renewal.key(r, asked.ReadOnly)
	if key == nil {
		refuse(w, http.StatusForbidden, &api.Fault{Code: "no_renewal", Message: "this server renews no token; cwviz-serve open makes a new link"})
		return
	}
	sealed, err := seal(key, s.access.tokenFor(asked.ReadOnly), asked.Challenge)
	answer(w, api.Renewal{SealedToken: sealed}, err)
}

// seal encrypts with AES-GCM. The result starts with its 12-byte nonce.
func seal(key []byte, token, challenge string) ([]byte, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return nil, err
	}
	return gcm.Seal(nil, nil, []byte(token), []byte(challenge)), nil
}
