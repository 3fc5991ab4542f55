package chat

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/rowcall/rowcall/internal/model"
)

// Models returns the names that the server lists, for a person to choose from, or none if it gives no list.
func (c *Client) Models(ctx context.Context) (names []string) {
	ctx, cancel := context.WithTimeout(ctx, model.CheckTimeout)
	defer cancel()
	var list struct{ Data []struct{ ID string } }
	if r, err := c.get(ctx, "models"); err == nil {
		_ = json.Unmarshal(r.data, &list)
	}
	for _, listed := range list.Data {
		names = append(names, listed.ID)
	}
	slices.Sort(names)
	return names
}
