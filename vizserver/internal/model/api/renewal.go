package api

// RenewalKey is the first event of a live stream that was asked with renewable=true. With it, a tab can read the Renewal
// of a later server.
type RenewalKey struct {
	Key      []byte `json:"key"`
	ReadOnly bool   `json:"read_only"`
}

// RenewalRequest is the body of POST /api/renewal.
type RenewalRequest struct {
	// Challenge is a random text, which ties the answer to this request.
	Challenge string `json:"challenge"`
	ReadOnly  bool   `json:"read_only"`
}

// Renewal is the answer of POST /api/renewal.
type Renewal struct {
	// SealedToken is a nonce, then the token encrypted by AES-GCM with a RenewalKey and the challenge as additional data.
	SealedToken []byte `json:"sealed_token"`
}
