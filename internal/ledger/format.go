package ledger

import (
	"bytes"
	"encoding/json"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// formatVersion is stored in every record. Every later release must read this one.
const formatVersion = 1

var errUndecodable = words.New("ledger.undecodable", "a record cannot be read")

type envelope struct {
	Version int `json:"version"`
	Record  any `json:"record"`
}

func encode(record any) []byte {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false) // or markup in an answer would weigh six times as much
	if err := encoder.Encode(envelope{Version: formatVersion, Record: record}); err != nil {
		panic(err) // records hold only plain data and finite numbers
	}
	return data.Bytes()
}

func (l *Ledger) decode(data []byte, record any) error {
	stored := envelope{Record: record}
	err := fastjson.Unmarshal(data, &stored) // a run with a full window is read many times a second
	if stored.Version > formatVersion {
		return problem.New(problem.NewerVersion, "ledger.newer_format", "the ledger holds records of format %d, from a later rowcall; upgrade rowcall", stored.Version)
	}
	if err == nil && stored.Version > 0 {
		return nil
	}
	if store, ok := l.store.(Repairable); ok {
		return store.Damaged(errUndecodable)
	}
	return problem.New(problem.BadLedger, "ledger.damaged", "the ledger is damaged (%v); `rowcall forget` deletes what it holds for a spreadsheet", errUndecodable)
}

func decodeAll[T any](l *Ledger, data [][]byte) ([]T, error) {
	records := make([]T, len(data))
	for i := range data {
		if data[i] == nil {
			continue
		}
		if err := l.decode(data[i], &records[i]); err != nil {
			return nil, err
		}
	}
	return records, nil
}
