package table

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/names"
)

// Receipts live in people's sheets: docs/columns.md describes the format, and
// every later release must read it, hashes included.
const (
	receiptPrefix  = "rowcall/"
	receiptVersion = 1
)

// An AnswerKey identifies one answer that can be bought.
type AnswerKey struct {
	Fingerprint string
	Generation  int // how many times a person has asked for the request to be redone
}

func (k AnswerKey) String() string { return k.Fingerprint + "." + strconv.Itoa(k.Generation) }

// MarshalText implements [encoding.TextMarshaler].
func (k AnswerKey) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (k *AnswerKey) UnmarshalText(text []byte) error {
	fingerprint, digits, _ := strings.Cut(string(text), ".")
	generation, err := strconv.ParseUint(digits, 10, 30)
	if err != nil || fingerprint == "" {
		return fmt.Errorf("malformed key %q", text)
	}
	*k = AnswerKey{Fingerprint: fingerprint, Generation: int(generation)}
	return nil
}

// A Receipt says what rowcall did to a row. The zero Receipt says that it did nothing.
type Receipt struct {
	Answered AnswerKey         // the request whose answer was written, or for which an older one was accepted
	Written  map[string]string // a digest of each value written, by output tag
	Failed   AnswerKey         // a later request that could not be answered
	PaidCap  int               // the token cap at which that failure was paid for; 0 if it was free

	// The first release wrote none of these.
	Inputs    string   // a digest of each input of Answered
	Unwritten []string // the tags of its other outputs
	Earlier   []Origin // oldest first
	FailedFor []string // the tags of the outputs of Failed; only the new ones, if it was to fill no others

	ItemsUnder string // the tag of the key that the row had when its items were written

	// Only a row that rowcall added has these.
	Of        string // what it stands for
	Withdrawn bool   // which is no more
}

// The names of the optional fields. None is as long as a tag, so the first release takes each for an output that no job has.
const (
	inputsField     = "in"
	unwrittenField  = "also"
	earlierField    = "was"
	failedForField  = "for"
	itemsUnderField = "key"
	ofField         = "of"
	withdrawnField  = "gone"

	listSeparator, originSeparator, keySeparator = ",", ";", ":"
)

func (r Receipt) String() string {
	fields := []string{receiptPrefix + strconv.Itoa(receiptVersion)}
	if r.Answered != (AnswerKey{}) {
		fields = append(fields, r.Answered.String())
	}
	for _, tag := range slices.Sorted(maps.Keys(r.Written)) {
		fields = append(fields, tag+"="+r.Written[tag])
	}
	var origins []string
	for _, origin := range r.Earlier {
		origins = append(origins, origin.Key.String()+keySeparator+strings.Join(origin.Tags, listSeparator))
	}
	add := func(name, value string) {
		if value != "" {
			fields = append(fields, name+"="+value)
		}
	}
	add(inputsField, r.Inputs)
	add(unwrittenField, strings.Join(r.Unwritten, listSeparator))
	add(earlierField, strings.Join(origins, originSeparator))
	add(failedForField, strings.Join(r.FailedFor, listSeparator))
	add(itemsUnderField, r.ItemsUnder)
	add(ofField, r.Of)
	if r.Withdrawn {
		add(withdrawnField, "1")
	}
	if r.Failed != (AnswerKey{}) {
		fields = append(fields, fmt.Sprintf("!%s/%d", r.Failed, r.PaidCap))
	}
	return strings.Join(fields, " ")
}

// ParseReceipt reads a receipt cell. It is not ok if the cell holds anything else, a later format included.
func ParseReceipt(cell grid.Cell) (r Receipt, ok bool) {
	if cell.Empty() {
		return Receipt{}, true
	}
	if versionOf(cell) != receiptVersion {
		return Receipt{}, false
	}
	for _, field := range strings.Fields(cell.Entered)[1:] {
		var err error
		if failure, isFailure := strings.CutPrefix(field, "!"); isFailure {
			key, paidCap, _ := strings.Cut(failure, "/")
			if r.PaidCap, err = strconv.Atoi(paidCap); err == nil {
				err = r.Failed.UnmarshalText([]byte(key))
			}
		} else if name, value, named := strings.Cut(field, "="); named {
			err = r.setField(name, value)
		} else {
			err = r.Answered.UnmarshalText([]byte(field))
		}
		if err != nil {
			return Receipt{}, false
		}
	}
	return r, true
}

func (r *Receipt) setField(name, value string) error {
	switch name {
	case inputsField:
		r.Inputs = value
	case itemsUnderField:
		r.ItemsUnder = value
	case ofField:
		r.Of = value
	case withdrawnField:
		r.Withdrawn = true
	case unwrittenField:
		r.Unwritten = splitTags(value)
	case failedForField:
		r.FailedFor = splitTags(value)
	case earlierField:
		for text := range strings.SplitSeq(value, originSeparator) {
			key, tags, _ := strings.Cut(text, keySeparator)
			origin := Origin{Tags: splitTags(tags)}
			if err := origin.Key.UnmarshalText([]byte(key)); err != nil {
				return err
			}
			r.Earlier = append(r.Earlier, origin)
		}
	default:
		if r.Written == nil {
			r.Written = map[string]string{}
		}
		r.Written[name] = value
	}
	return nil
}

func splitTags(list string) []string {
	if list == "" {
		return nil
	}
	return strings.Split(list, listSeparator)
}

// names reports whether the receipt's job has the output with a tag.
func (r Receipt) names(tag string) bool {
	return r.Written[tag] != "" || slices.Contains(r.Unwritten, tag) || slices.Contains(r.FailedFor, tag)
}

// IsReceipt reports whether a cell is any job's receipt, of any version.
func IsReceipt(cell grid.Cell) bool { return versionOf(cell) > 0 }

// versionOf returns the format version of the receipt in a cell, or 0 if it holds none.
func versionOf(cell grid.Cell) int {
	rest, found := strings.CutPrefix(cell.Entered, receiptPrefix)
	if !found {
		return 0
	}
	digits, _, _ := strings.Cut(rest, " ")
	version, _ := strconv.Atoi(digits)
	return version
}

// Wrote reports whether rowcall filled an output, and whether the cell holds the value that it wrote.
func (r Receipt) Wrote(output string, cell grid.Cell) (wrote, same bool) {
	written, wrote := r.Written[outputTag(output)]
	return wrote, wrote && holds(cell, written)
}

// Rewrote reports whether a cell is some job's in two versions of a row: its receipt, the
// status before that, or an output that holds what was written each time.
func Rewrote(was, now grid.Row, column int) bool {
	for at, cell := range was.All() {
		if !IsReceipt(cell) || !IsReceipt(now.At(at)) {
			continue
		}
		status := names.Fold(was.At(column).Shown)
		if column == at || column == at-1 && status != statusRedo && ownStatus(status) {
			return true
		}
		before, _ := ParseReceipt(cell)
		after, _ := ParseReceipt(now.At(at))
		for tag, written := range before.Written {
			if holds(was.At(column), written) && holds(now.At(column), after.Written[tag]) {
				return true
			}
		}
	}
	return false
}

func holds(cell grid.Cell, written string) bool {
	same := cell.Literal() && (digest(cell.Entered) == written || digest(cell.Shown) == written || cell.Unticked && written == emptyDigest)
	if !same && cell.Kind == grid.Text {
		_, same = dateShown(cell, written)
	}
	return same
}

// dateShown returns the date with a digest, if a cell's text spells it. A receipt hashes a date's
// number, which a sheet holds; a file holds the text of whichever program saved it last.
func dateShown(cell grid.Cell, written string) (_ grid.Cell, found bool) {
	for _, day := range grid.DaysShownAs(cell.Shown) {
		if date := grid.DateCell(day); digest(date.Entered) == written {
			return date, true
		}
	}
	return grid.Cell{}, false
}

// generation is the highest that the row has used.
func (r Receipt) generation() int {
	highest := max(r.Answered.Generation, r.Failed.Generation)
	for _, origin := range r.Earlier {
		highest = max(highest, origin.Key.Generation)
	}
	return highest
}

// keyFor returns the key that the row stands at for a request.
func (r Receipt) keyFor(fingerprint string) AnswerKey {
	if fingerprint == r.Failed.Fingerprint {
		return r.Failed
	}
	return r.answeredKeyFor(fingerprint)
}

// answeredKeyFor is keyFor, had nothing failed.
func (r Receipt) answeredKeyFor(fingerprint string) AnswerKey {
	if fingerprint == r.Answered.Fingerprint {
		return r.Answered
	}
	for _, origin := range slices.Backward(r.Earlier) {
		if fingerprint == origin.Key.Fingerprint {
			return origin.Key
		}
	}
	return AnswerKey{Fingerprint: fingerprint}
}

func outputTag(name string) string { return shortHash(names.Fold(name), 6) }

var (
	shortNumber  = regexp.MustCompile(`^[+-]?\d{1,15}(\.\d{1,15})?$`)
	emptyDigest  = digest("")
	lineEndFixer = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// digest hashes a value so that it survives tools, such as AppSheet, that write a row back
// with the same values in other types: 7.50 is 7.5, and true is TRUE.
func digest(value string) string {
	value = lineEndFixer.Replace(strings.TrimSpace(value))
	if strings.Trim(value, "+-.0123456789") == "" && shortNumber.MatchString(value) {
		n, _ := strconv.ParseFloat(value, 64)
		value = grid.NumberCell(n).Entered
	} else if strings.EqualFold(value, "true") || strings.EqualFold(value, "false") {
		value = strings.ToUpper(value)
	}
	return shortHash(value, 8)
}

func shortHash(text string, length int) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:12])[:length]
}
