package job

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
)

// A Spelling is a set of ways in which a column's text may write numbers or dates. Runs store it.
type Spelling uint8

// The ways to write a number, and then a date.
const (
	decimalPoint Spelling = 1 << iota
	decimalComma
	yearFirst
	dayFirst
	monthFirst

	// AnySpelling is that of a column of which nothing is known.
	AnySpelling = decimalPoint | decimalComma | yearFirst | dayFirst | monthFirst
)

// A reading is what some text is worth if it is written in one of these ways.
type reading struct {
	ways  Spelling
	value float64 // of a date, its serial number
}

const (
	currency = `(?:[a-z]{0,2}\p{Sc}|\\|usd|eur|jpy|gbp|chf|cny|krw|inr|aud|cad)` // Shift_JIS keeps ¥ as a backslash
	sign     = `([-+−△▲]?)`
)

var (
	amount = regexp.MustCompile(`^` + sign + ` ?(` + currency + `)? ?` + sign + `([\d.,'’ ]*\d)(?:e([-+]?\d{1,3}))? ?([%千万億]|百万|千万)? ?` +
		`(?:` + currency + `|[円個件人名点歳台本枚回])?(-?)$`)
	inBrackets = regexp.MustCompile(`^(` + currency + `? ?)\((.+)\)$`)
	powers     = map[string]int{"%": -2, "千": 3, "万": 4, "百万": 6, "千万": 7, "億": 8}

	withPoint = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}([,'’ ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?$`)
	withComma = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}([.'’ ]\d{3})+)(,\d+)?$`)
	fromPoint = strings.NewReplacer(",", "", "'", "", "’", "", " ", "")
	fromComma = strings.NewReplacer(".", "", "'", "", "’", "", " ", "", ",", ".")
)

// readAmount reads folded text such as ¥1,200, 55%, 12,5 or (300).
func readAmount(text string) (readings []reading) {
	m := amount.FindStringSubmatch(inBrackets.ReplaceAllString(text, "-$1$2"))
	if m == nil || m[1] != "" && m[3] != "" {
		return nil
	}
	power, _ := strconv.Atoi(m[5])
	yen := m[2] == "¥" || m[2] == `\` || strings.Contains(text, "円") // ¥1,200- only closes the amount
	negative := strings.ContainsAny(m[1]+m[3], "-−△▲") || m[7] != "" && !yen
	add := func(ways Spelling, digits string) {
		if negative {
			digits = "-" + digits
		}
		if n, err := strconv.ParseFloat(digits+"e"+strconv.Itoa(power+powers[m[6]]), 64); err == nil {
			readings = append(readings, reading{ways, n})
		}
	}
	if withPoint.MatchString(m[4]) {
		add(decimalPoint, fromPoint.Replace(m[4]))
	}
	if withComma.MatchString(m[4]) && !yen {
		add(decimalComma, fromComma.Replace(m[4]))
	}
	return readings
}

var (
	weekday = regexp.MustCompile(`\([日月火水木金土](曜日?)?\)|[日月火水木金土]曜日|\(?\b(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?\b[.,)]*`)
	clock   = regexp.MustCompile(`(?:[ t,]+|(日))(午前|午後)? ?(\d\d?)(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?|時(?:(\d\d?)分(?:(\d\d?)秒)?)?) ?(am|pm|午前|午後)?` +
		` ?(?:z|utc|gmt|[a-z]{1,2}[sd]?t)?(?:[-+]\d\d?:?(?:\d\d)?)?$`)
	threePart = regexp.MustCompile(`^(\d{1,4}) ?([-/.年]) ?(\d\d?) ?[-/.月] ?(\d{1,4}) ?日?$`)
	compact   = regexp.MustCompile(`^((?:19|20)\d\d)(\d\d)(\d\d)$`)
	ordinal   = regexp.MustCompile(`(\d)(st|nd|rd|th)\b`)
	partDate  = regexp.MustCompile(`^(\d{1,4} ?[-/年月] ?\d\d? ?[月日]?|\d\d?[- ][a-z]{3}|[a-z]{3}[- ]\d\d?)$`)

	monthByName = []string{"Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006", "2 Jan 06"}
)

// splitClock parts folded text into its date and its time of day, which is taken as written, whatever its zone.
func splitClock(text string) (date string, sinceMidnight time.Duration, timed bool) {
	text = strings.TrimSpace(weekday.ReplaceAllString(text, " "))
	m := clock.FindStringSubmatch(text)
	if m == nil {
		return text, 0, false
	}
	half, hour := cmp.Or(m[2], m[8]), atoi(m[3])
	if half != "" { // here the half decides, even after an hour such as 13
		hour %= 12
	}
	if sinceMidnight, timed = grid.TimeOfDay(half, hour, atoi(m[4]+m[6]), atoi(m[5]+m[7])); !timed {
		return text, 0, false
	}
	return strings.TrimSuffix(text, m[0]) + m[1], sinceMidnight, true
}

func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// readDate reads folded text such as 2026/11/1 9:30, 2026年11月1日, Nov 1, 2026 or 03/04/2026.
func readDate(text string) (readings []reading) {
	if t, ok := grid.ParseDate(compact.ReplaceAllString(text, "$1-$2-$3")); ok {
		return []reading{{AnySpelling, grid.Serial(t)}}
	}
	text, sinceMidnight, _ := splitClock(text)
	add := func(ways Spelling, year, month, day string) {
		if len(year) == 2 { // as spreadsheets take it
			year = strconv.Itoa(1930 + (atoi(year)+70)%100)
		}
		if t, err := time.Parse("2006-1-2", year+"-"+month+"-"+day); err == nil {
			readings = append(readings, reading{ways, grid.Serial(t.Add(sinceMidnight))})
		}
	}
	switch m := threePart.FindStringSubmatch(text); {
	case m == nil:
		spaced := strings.Join(strings.FieldsFunc(ordinal.ReplaceAllString(text, "$1"), func(r rune) bool { return strings.ContainsRune(" ,.-", r) }), " ")
		for _, layout := range monthByName {
			if t, err := time.Parse(layout, spaced); err == nil {
				return []reading{{AnySpelling, grid.Serial(t.Add(sinceMidnight))}}
			}
		}
	case len(m[1]) == 4 || m[2] == "年":
		add(AnySpelling, m[1], m[3], m[4])
	default:
		add(yearFirst, m[1], m[3], m[4])
		add(dayFirst, m[4], m[3], m[1])
		add(monthFirst, m[4], m[1], m[3])
	}
	return readings
}

// isPartDate reports whether folded text is a date that lacks its year or its day.
func isPartDate(text string) bool {
	date, _, _ := splitClock(text)
	return partDate.MatchString(date)
}

// values returns the distinct values that readings have in a column of this spelling.
func (s Spelling) values(readings []reading) (values []float64) {
	for _, r := range readings {
		if r.ways&s != 0 && !slices.Contains(values, r.value) {
			values = append(values, r.value)
		}
	}
	return values
}

func waysOf(readings []reading) (ways Spelling) {
	for _, r := range readings {
		ways |= r.ways
	}
	return ways
}
