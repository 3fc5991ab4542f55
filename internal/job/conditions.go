package job

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/words"
)

// isKey spells [OneOf] beside other tests of the same column.
const isKey = "is"

var tests = []string{string(Below), string(AtMost), string(Above), string(AtLeast), string(Not), string(Contains), isKey}

func readWhere(v value) ([]Condition, error) {
	entries, err := v.entries(words.New("job.sample_where", "{Region: [east, west]}"))
	if err != nil {
		return nil, err
	}
	var conditions []Condition
	for _, entry := range entries {
		read, err := readConditions(entry)
		if err != nil {
			return nil, err
		}
		conditions = append(conditions, read...)
	}
	return conditions, nil
}

// readConditions reads what a where asks of one column.
func readConditions(column value) ([]Condition, error) {
	if column.node.Kind != yaml.MappingNode {
		values, err := readValues(column)
		return []Condition{{Column: column.name, Values: values}}, err
	}
	entries, err := column.entries(words.Plain("{lt: 0.6}"))
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, column.errorf("job.no_test", "%s has no condition; give a value, or one of %s", quote(column.name), strings.Join(tests, ", "))
	}
	var conditions []Condition
	for _, entry := range entries {
		c, err := readTest(column.name, entry)
		if err != nil {
			return nil, err
		}
		conditions = append(conditions, c)
	}
	return conditions, checkRange(column, conditions)
}

func readTest(column string, v value) (c Condition, err error) {
	c = Condition{Column: column, Test: Test(names.Fold(v.name))}
	if v.absent() && bareNumber.MatchString(v.name) {
		return c, v.errorf("job.split_bound", "a comma has split the number for %s; write it without one, such as 1200 or 12.5", quote(column))
	}
	if c.Values, err = readValues(v); err != nil {
		return c, err
	}
	_, isBound := readBound(c.Values[0])
	switch {
	case !slices.Contains(tests, string(c.Test)):
		return c, v.unknown(aKey, tests)
	case c.Test == isKey:
		c.Test = OneOf
	case c.Test == Contains && slices.ContainsFunc(c.Values, isBlank):
		return c, v.errorf("job.contains_blank", `contains is blank for %s; give the text to look for, or write not: "" for any text`, quote(column))
	case c.Compares() && (!isBound || len(c.Values) > 1):
		return c, v.errorf("job.not_bound", "%s for %s cannot be %s; give one number, such as 0.6, or one date, such as 2026-11-01",
			v.name, quote(column), quote(strings.Join(c.Values, ", ")))
	}
	return c, nil
}

// checkRange refuses bounds that no value could meet together.
func checkRange(v value, conditions []Condition) error {
	for _, low := range conditions {
		for _, high := range conditions {
			if low.Test != Above && low.Test != AtLeast || high.Test != Below && high.Test != AtMost {
				continue
			}
			if from, to := low.Filter().bound, high.Filter().bound; from.date != to.date || to.compare(from.value) > 0 {
				return v.errorf("job.empty_range", "nothing under %s can lie between %s and %s; give two numbers or two dates, the lower after %s",
					quote(v.name), low.Values[0], high.Values[0], low.Test)
			}
		}
	}
	return nil
}

func readValues(v value) ([]string, error) {
	items := v.members()
	if len(items) == 0 {
		return nil, v.errorf("job.empty_list", `the list for %s is empty, so no row could match; add a value, or "" for blank`, quote(v.name))
	}
	// In {Ask:true} YAML sees one name and no value.
	if v.absent() && v.node.Value == "" && strings.ContainsAny(v.name, ":：") {
		return nil, v.errorf("job.no_value", "%s has no value; put a half-width colon and a space between the column and its value", quote(v.name))
	}
	values := make([]string, len(items))
	for i, item := range items {
		var err error
		if values[i], err = item.text(); err != nil {
			return nil, err
		}
	}
	return values, nil
}
