// Package queue carries the messages between the three functions, over Pub/Sub or within one process.
//
// Every message is a hint. Any may be lost, repeated or late: the ledger says what is true.
package queue

import (
	"context"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model/media"
	"github.com/rowcall/rowcall/internal/model/price"
)

// A RowJob asks process to answer one request.
type RowJob struct {
	Ref     ledger.Ref   `json:"ref"`
	Claim   ledger.Claim `json:"claim"`
	Request job.Request  `json:"request"`
	Rate    price.Rate   `json:"rate"`
	Flex    bool         `json:"flex,omitempty"`
	Access  media.Access `json:"access,omitzero"`
	Wakes   bool         `json:"wakes,omitempty"` // its run is writeback's, which may be resting
}

// NewRowJob returns the row job for one of a run's tickets.
func NewRowJob(run *ledger.Run, t ledger.Ticket, request job.Request, rate price.Rate) RowJob {
	return RowJob{
		Ref: run.Ref, Claim: run.Claim(t), Request: request, Rate: rate, Flex: run.Spec.Job.Tier == job.Flex, Access: run.Spec.Job.Access(),
		Wakes: !run.IsTry(),
	}
}

// A Publisher sends messages, and returns once they are on their way.
type Publisher interface {
	// Rows sends row jobs to process.
	Rows(ctx context.Context, jobs []RowJob) error
	// Wake asks writeback to attend to a run.
	Wake(ctx context.Context, run ledger.Ref) error
	// TopUp asks ingest to refill a run's window.
	TopUp(ctx context.Context, run ledger.Ref) error
}
