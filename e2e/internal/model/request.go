package model

import (
	"encoding/json"
	"strings"
)

const taskHeader = "[Workflow harness — computed task]"

// body is the part of a Messages API request that a script can use.
type body struct {
	Model    string `json:"model"`
	Messages []struct {
		Role    string  `json:"role"`
		Content content `json:"content"`
	} `json:"messages"`
	Tools []struct {
		Name string `json:"name"`
	} `json:"tools"`
}

// content is the texts of a message, which the API takes as one string or as blocks that may nest.
type content []string

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{text}
		return nil
	}
	var blocks []struct {
		Text    string  `json:"text"`
		Content content `json:"content"`
	}
	if err := json.Unmarshal(data, &blocks); err != nil {
		return err
	}
	for _, block := range blocks {
		if block.Text != "" {
			*c = append(*c, block.Text)
		}
		*c = append(*c, block.Content...)
	}
	return nil
}

func (b body) request() Request {
	var req Request
	var opening, seen, last []string
	for _, message := range b.Messages {
		seen = append(seen, message.Content...)
		if message.Role == "assistant" {
			req.Turn++
			last = nil
			continue
		}
		last = append(last, message.Content...)
		if req.Turn == 0 && message.Role == "user" {
			opening = append(opening, message.Content...)
		}
	}
	for _, tool := range b.Tools {
		req.Tools = append(req.Tools, tool.Name)
	}
	req.Prompt, req.Seen, req.Last = prompt(opening), strings.Join(seen, "\n"), strings.Join(last, "\n")
	return req
}

// prompt picks the task out of the texts that open a conversation.
func prompt(opening []string) string {
	for _, text := range opening {
		if strings.HasPrefix(text, taskHeader) {
			_, indented, _ := strings.Cut(text, "\n  ")
			return strings.TrimSpace(strings.ReplaceAll(indented, "\n  ", "\n"))
		}
	}
	for _, text := range opening {
		if !strings.HasPrefix(text, "<system-reminder>") {
			return strings.TrimSpace(text)
		}
	}
	return ""
}
