package chat

import (
	"context"
	"encoding/json"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/rowcall/rowcall/internal/model"
)

// Ollama cuts a prompt that is too long for its context, and answers what is left. Only the count of tokens shows it.

const (
	// leastContext is the smallest that a server is likely to have. Below it, a count says nothing.
	leastContext = 500
	// mostLetters is more than a token holds, on average, in any language.
	mostLetters = 7
	// usualBytes is about what a token holds.
	usualBytes = 4
)

// wasCut reports whether the server seems to have answered only a part of the prompt.
func (c *Client) wasCut(ctx context.Context, r *reply, p *prompt, name string) bool {
	counted, size := int(r.Usage.Prompt), measure(p.texts)
	switch {
	case counted < leastContext:
		return false
	case counted < size.letters/mostLetters:
		return true
	case r.Fingerprint != "fp_ollama":
		return counted < size.bytes/usualBytes && counted >= smallContext/2-1 && (isPowerOfTwo(counted) || isPowerOfTwo(counted+1))
	}
	mayPass := func(context int) bool { return size.bytes > context || p.files.Any() }
	if !mayPass(counted) {
		return false
	}
	contexts := c.ollamaContexts(ctx, name)
	if contexts == nil {
		contexts = []int{1 << bits.Len(uint(counted)), 1 << (bits.Len(uint(counted)) - 1)}
	}
	// Its releases cut to the whole context, to one token less, or to a little over half.
	return slices.ContainsFunc(contexts, func(n int) bool {
		return mayPass(n) && (counted == n || counted == n-1 || n/2 <= counted && counted <= n/2+3)
	})
}

func isPowerOfTwo(n int) bool { return n&(n-1) == 0 }

type textSize struct {
	bytes   int // no token is shorter than one
	letters int // without spaces and runs, of which one token can hold many
}

func measure(texts []string) (size textSize) {
	for _, text := range texts {
		size.bytes += len(text)
		last := ' '
		for _, r := range text {
			if r != last && !unicode.IsSpace(r) {
				size.letters++
			}
			last = r
		}
	}
	return size
}

// ollamaContexts asks Ollama's own API for the context of the model as it is loaded. It returns nil if that is not known.
func (c *Client) ollamaContexts(ctx context.Context, name string) (contexts []int) {
	ctx, cancel := context.WithTimeout(ctx, model.CheckTimeout)
	defer cancel()
	var loaded struct {
		Models []struct {
			Name    string `json:"name"`
			Context int    `json:"context_length"`
		} `json:"models"`
	}
	if r, err := c.get(ctx, "../api/ps"); err == nil {
		_ = json.Unmarshal(r.data, &loaded)
	}
	for _, m := range loaded.Models {
		if m.Context > 0 && (strings.EqualFold(m.Name, name) || strings.EqualFold(m.Name, name+":latest")) {
			contexts = append(contexts, m.Context)
		}
	}
	return contexts
}
