// Package wire sends one HTTP request to the server. It writes the request by
// hand, because linking net/http alone would double the hook's running time.
package wire

import (
	"errors"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/cwviz/cwviz/hookfwd/state"
)

// conn is what net.Conn and os.File have in common.
type conn interface {
	io.ReadWriteCloser
	SetDeadline(time.Time) error
}

// The ways in which [Post] fails, beside [os.ErrDeadlineExceeded].
var (
	ErrUnreachable = errors.New("nothing listens on the server's port")
	ErrHungUp      = errors.New("the server hung up without an answer")
)

// Post sends body to path and returns the status code of the answer, which must come by deadline.
func Post(server state.Server, path string, body []byte, deadline time.Time) (status int, err error) {
	err = exchange(server, path, body, deadline, func(answer io.Reader) (err error) {
		status, err = readStatus(answer)
		return err
	})
	return status, err
}

// Send is [Post] for a caller that has no use for the answer, and so need not wait for it.
func Send(server state.Server, path string, body []byte, deadline time.Time) error {
	return exchange(server, path, body, deadline, func(io.Reader) error { return nil })
}

func exchange(server state.Server, path string, body []byte, deadline time.Time, read func(io.Reader) error) error {
	c, err := dial(server)
	if err != nil {
		return errors.Join(ErrUnreachable, err)
	}
	defer c.Close()
	if err := c.SetDeadline(deadline); err != nil {
		return err
	}
	// The header and body go in one write, so that the server is woken only once.
	_, err = c.Write(append(header(server, path, len(body)), body...))
	if err == nil {
		err = read(c)
	}
	if err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
		return errors.Join(ErrHungUp, err)
	}
	return err
}

func header(server state.Server, path string, size int) []byte {
	text := "POST " + path + " HTTP/1.1\r\n" +
		"Host: " + server.Address() + "\r\n" +
		"Authorization: Bearer " + server.Token + "\r\n" +
		"Content-Type: application/json\r\n" +
		"Content-Length: " + strconv.Itoa(size) + "\r\n" +
		"Connection: close\r\n"
	if pid, err := strconv.Atoi(os.Getenv("CLAUDE_PID")); err == nil {
		text += "X-Claude-Pid: " + strconv.Itoa(pid) + "\r\n"
	}
	return []byte(text + "\r\n")
}

func readStatus(r io.Reader) (int, error) {
	const version, statusLine = "HTTP/1.", "HTTP/1.1 204"
	// Room for the whole answer: closing with bytes unread would reset the connection.
	answer := make([]byte, 512)
	if _, err := io.ReadAtLeast(r, answer, len(statusLine)); err != nil {
		return 0, err
	}
	if string(answer[:len(version)]) != version {
		return 0, errors.New("the answer is not HTTP")
	}
	return strconv.Atoi(string(answer[len(statusLine)-3 : len(statusLine)]))
}
