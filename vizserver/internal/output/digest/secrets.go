package digest

import "bytes"

// Redact removes a server's tokens from text. An agent that read server.json can have put one in its result.
// The start of one goes too, since a label or a cause is cut to length.
func Redact(text []byte, tokens ...string) []byte {
	// Anything shorter than shortest is no token of ours. Anything shorter than telltale is of no use to a reader.
	const shortest, telltale = 32, 12
	for _, token := range tokens {
		if len(token) < shortest {
			continue
		}
		parts := bytes.Split(text, []byte(token[:telltale]))
		if len(parts) == 1 {
			continue
		}
		for i := 1; i < len(parts); i++ {
			for rest := token[telltale:]; rest != "" && len(parts[i]) > 0 && parts[i][0] == rest[0]; rest = rest[1:] {
				parts[i] = parts[i][1:]
			}
		}
		text = bytes.Join(parts, []byte("[cwviz token]"))
	}
	return text
}
