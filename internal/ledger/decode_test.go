package ledger

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/table"
)

var oddPieces = []string{"a", " ", `"`, `\`, `\u0041`, "\n", "\x00", "\x7f", "\xff", "<&>", "é", "配送", "\u2028", "😀", "null", "a plain run of more than thirty-two bytes"}

func oddText(r *rand.Rand) (text string) {
	for range r.IntN(6) {
		text += oddPieces[r.IntN(len(oddPieces))]
	}
	return text
}

// scramble gives most of a value's exported fields random contents.
func scramble(r *rand.Rand, v reflect.Value, depth int) {
	if depth == 0 || v.Kind() != reflect.Struct && r.IntN(5) == 0 {
		return
	}
	switch v.Interface().(type) {
	case time.Time:
		v.Set(reflect.ValueOf(time.Unix(r.Int64N(1<<32), r.Int64N(1e9)).In(time.FixedZone("", 1800*r.IntN(20)))))
		return
	case table.AnswerKey:
		v.Set(reflect.ValueOf(table.AnswerKey{Fingerprint: "f" + oddText(r), Generation: r.IntN(3)}))
		return
	}
	part := func(of reflect.Type) reflect.Value {
		value := reflect.New(of).Elem()
		scramble(r, value, max(1, depth-1))
		return value
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(oddText(r))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int32, reflect.Int64:
		v.SetInt(int64(r.Uint64()) >> r.IntN(64))
	case reflect.Float64:
		v.SetFloat(r.NormFloat64() / float64(1+r.Int64()>>r.IntN(64)))
	case reflect.Interface:
		if v.NumMethod() == 0 {
			v.Set(reflect.ValueOf([]any{oddText(r), r.Float64(), true}[r.IntN(3)]))
		}
	case reflect.Pointer:
		v.Set(part(v.Type().Elem()).Addr())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		for range r.IntN(3) {
			v.Set(reflect.Append(v, part(v.Type().Elem())))
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range r.IntN(3) {
			v.SetMapIndex(part(v.Type().Key()), part(v.Type().Elem()))
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				scramble(r, field, depth-1)
			}
		}
	}
}

func decodesAsTheStandardLibrary[T any](t *testing.T) {
	r, l, whole := rand.New(rand.NewPCG(1, 2)), New(nil, time.Hour), 0
	for n := range 400 {
		var record, got, want T
		scramble(r, reflect.ValueOf(&record).Elem(), 10)
		data := encode(record)
		if n%4 == 0 {
			data = data[:r.IntN(len(data)-1)]
		}
		err, wantErr := l.decode(data, &got), json.Unmarshal(data, &envelope{Record: &want})
		stored := string(data)
		clear(data) // a store may use it again
		if (err == nil) != (wantErr == nil) || err == nil && !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\ngot %s, %v; want %v", stored, encode(got), err, wantErr)
		}
		if err == nil {
			whole++
		}
	}
	if whole < 100 {
		t.Errorf("only %d records could be read", whole)
	}
}

func TestRecordsAreDecodedAsByTheStandardLibrary(t *testing.T) {
	t.Parallel()
	t.Run("call", decodesAsTheStandardLibrary[Call])
	t.Run("run", decodesAsTheStandardLibrary[Run])
	t.Run("spreadsheet", decodesAsTheStandardLibrary[Spreadsheet])
}
