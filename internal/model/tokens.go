package model

import (
	"math"
	"strconv"
	"strings"
)

// Tokens is a count in a provider's reply. It is negative if the reply has something else in its place.
type Tokens int

// UnmarshalJSON takes 7.0 and "7" as well as 7. It never fails, since the answer beside the count has been paid for.
func (t *Tokens) UnmarshalJSON(data []byte) error {
	switch n, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64); {
	case err == nil && n >= 0 && n <= math.MaxInt32:
		*t = Tokens(math.Ceil(n))
	case string(data) != "null":
		*t = -1
	}
	return nil
}
