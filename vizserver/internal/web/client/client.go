// Package client talks to the server that server.json names.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

const requestTimeout = 10 * time.Second

// Post sends a request as JSON, and decodes the answer unless that is nil. A refusal is an *api.Fault.
func Post(ctx context.Context, server state.Server, path string, request, answer any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	return send(ctx, server, http.MethodPost, path, body, answer)
}

// Get decodes the answer to a request. A refusal is an *api.Fault.
func Get(ctx context.Context, server state.Server, path string, answer any) error {
	return send(ctx, server, http.MethodGet, path, nil, answer)
}

func send(ctx context.Context, server state.Server, method, path string, body []byte, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, "http://"+server.Address()+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+server.Token)
	// A bare transport, so that the token goes to no proxy and follows no redirect.
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return fmt.Errorf("the server at %s (pid %d) does not answer: %w", server.Address(), server.PID, err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		refusal := map[string]*api.Fault{}
		_ = json.NewDecoder(response.Body).Decode(&refusal) // Any other body gets the message below.
		if refusal["error"] != nil {
			return refusal["error"]
		}
		return fmt.Errorf("the server at %s answered %s", server.Address(), response.Status)
	}
	if answer == nil {
		return nil
	}
	return json.NewDecoder(response.Body).Decode(answer)
}
