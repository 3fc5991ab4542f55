package preview

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rowcall/rowcall/internal/model/media"
	"github.com/rowcall/rowcall/internal/model/price"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

const (
	sampledRows   = 10
	sampledAtOnce = 4
	sampleTime    = 30 * time.Second

	// What Gemini usually bills, and what is usual of a file, for guessing without asking it.
	tokensAnImage   = 1120
	tokensAPage     = 560
	tokensASecond   = 32
	bytesAPage      = 100_000 // of a PDF whose pages cannot be counted
	bytesASecond    = 16_000
	wavBytesASecond = 88_200
)

func guessFile(file media.File) price.FileTokens {
	switch file.Kind {
	case media.Text:
		return price.FileTokens{All: int(guessTokens(file.Text))}
	case media.PDF:
		return price.FileTokens{All: tokensAPage * cmp.Or(media.CountPages(file.Data), ceilDiv(len(file.Data), bytesAPage))}
	case media.Audio:
		rate := bytesASecond
		if file.MIME == "audio/wav" || file.MIME == "audio/aiff" {
			rate = wavBytesASecond
		}
		tokens := ceilDiv(len(file.Data), rate) * tokensASecond
		return price.FileTokens{All: tokens, Audio: tokens}
	}
	return price.FileTokens{All: tokensAnImage}
}

// A sampled is one request whose files a plan has tried to read.
type sampled struct {
	request
	files price.FileTokens
	err   error
}

// sampleFiles reads the files of a few requests, spread evenly. It fails only on what would stop a run.
func sampleFiles(ctx context.Context, fetcher media.Fetcher, access media.Access, requests []request) ([]sampled, error) {
	if fetcher == nil {
		return nil, nil
	}
	requests = slices.DeleteFunc(slices.Clone(requests), func(r request) bool { return len(r.cells) == 0 })
	ctx, cancel := context.WithTimeout(ctx, sampleTime)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(sampledAtOnce)
	sample := make([]sampled, min(sampledRows, len(requests)))
	for i := range sample {
		s := &sample[i]
		s.request = requests[i*len(requests)/len(sample)]
		group.Go(func() error {
			var cells [][]media.File
			cells, s.err = fetcher.Fetch(ctx, access, s.cells, nil)
			for _, file := range slices.Concat(cells...) {
				guess := guessFile(file)
				s.files.All, s.files.Audio = s.files.All+guess.All, s.files.Audio+guess.Audio
			}
			if cause := problem.From(s.err); cause != nil {
				return cause
			}
			return nil
		})
	}
	return sample, group.Wait()
}

// addFiles adds a guess at their files to the calls to buy, and returns what a person should know of it.
func (e *estimate) addFiles(ctx context.Context, fetcher media.Fetcher) (notes []words.Message, err error) {
	if !e.job.ReadsFiles() || len(e.toBuy) == 0 {
		return nil, nil
	}
	sample, err := sampleFiles(ctx, fetcher, e.job.Access(), e.toBuy)
	if err != nil {
		return nil, err
	}
	var sum, most price.FileTokens
	read, cells := 0, 0
	for _, s := range sample {
		if fault := media.FaultIn(s.err); fault != nil && len(notes) == 0 {
			notes = append(notes, words.New("files.sample_fault", "row %d would fail: %s", s.row+1, fault.Message))
		} else if s.err == nil {
			read, cells = read+1, cells+len(s.cells)
			sum.All, sum.Audio = sum.All+s.files.All, sum.Audio+s.files.Audio
			most.All, most.Audio = max(most.All, s.files.All), max(most.Audio, s.files.Audio)
		}
	}

	perCell := float64(tokensAnImage)
	switch {
	case read > 0:
		perCell, e.audio = float64(sum.All)/float64(cells), e.rate.AudioCost(sum.Audio)/float64(read)
		notes = append(notes, words.New("files.sampled", "the files' cost is an estimate from those of %s; a run counts each before it pays, and keeps to the budget", words.Rows(read)))
	case e.measuredCells > 0:
		perCell = max(0, e.billedInput-e.guessedInput) / float64(e.measuredCells)
		notes = append(notes, words.New("files.measured", "the files' cost is an estimate from the answers so far; a run counts each before it pays, and keeps to the budget"))
	default:
		notes = append(notes, words.New("files.unsampled", "no file has been read, so each is priced as one image; long documents cost far more, which a try will show"))
	}
	if e.measuredCells > 0 { // the stored answers' files may differ from these, so their bills must not scale the guess
		e.guessedInput = e.billedInput
	}
	for i := range e.toBuy {
		r := &e.toBuy[i]
		if len(r.cells) > 0 {
			tokens := perCell * float64(len(r.cells))
			r.tokens += tokens
			r.worst += e.rate.Cost(max(most.All, int(tokens))*5/4, 0) + e.rate.AudioCost(most.Audio)
			e.largest = max(e.largest, r.worst)
		}
	}
	return notes, nil
}
