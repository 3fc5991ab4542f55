package grid

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

const (
	longestDate = 100 // in bytes, with its time and its zone

	weekdayText = `(?: ?,? ?\(?(?:[月火水木金土日](?:曜日?)?|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?)\)?)?`
	halfText    = `(午前|午後|[ap]\.?m\.?)?`
	timeText    = `(?:(?:t|,? |\b)` + halfText + ` ?(\d{1,2})(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?|時(?: ?(\d{1,2})分(?: ?(\d{1,2})秒)?)?) ?` + halfText +
		` ?(?:z|utc|gmt|[a-z]{1,3}t)? ?(?:[+-]\d{1,2}(?::?\d\d)?)?)?`
)

var (
	yearFirst = regexp.MustCompile(`^(?:(\d{4})|(令和|平成|昭和|大正|[rhst]) ?(\d{1,2}|元))` +
		`(?: ?年 ?(\d{1,2}) ?月 ?(\d{1,2}) ?日|[-/.] ?(\d{1,2})[-/.] ?(\d{1,2})\b\.?)` + weekdayText + timeText + weekdayText + `$`)
	gluedTime = regexp.MustCompile(`(\d)t(\d)|([日)])(午)`)
	dashes    = strings.NewReplacer("−", "-", "‐", "-", "–", "-", "ー", "-")

	// eras holds the year before each one's first.
	eras = map[string]int{"令和": 2018, "r": 2018, "平成": 1988, "h": 1988, "昭和": 1925, "s": 1925, "大正": 1911, "t": 1911}
)

func plainDate(text string) string {
	return strings.Join(strings.Fields(dashes.Replace(strings.ToLower(norm.NFKC.String(text)))), " ")
}

func whole(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// ParseDate reads a date that begins with its year, such as 2026/11/1 9:30 or 令和8年11月1日(日).
// It gives the time on the writer's clock as UTC, whatever zone the text names.
func ParseDate(text string) (time.Time, bool) {
	if day, err := time.Parse(time.DateOnly, text); err == nil || len(text) > longestDate {
		return day, err == nil
	}
	m := yearFirst.FindStringSubmatch(gluedTime.ReplaceAllString(plainDate(text), "$1$3 $2$4"))
	if m == nil {
		return time.Time{}, false
	}
	year := whole(m[1])
	if m[2] != "" {
		year = eras[m[2]] + max(1, whole(m[3]))
	}
	day, ok := dayOf(year, whole(m[4]+m[6]), whole(m[5]+m[7]))
	clock, valid := TimeOfDay(cmp.Or(m[8], m[14]), whole(m[9]), whole(m[10]+m[12]), whole(m[11]+m[13]))
	if !ok || !valid || clock >= 24*time.Hour {
		return time.Time{}, false
	}
	return day.Add(clock), true
}

// TimeOfDay returns the time since midnight, which in hour 24 is on the next day. The half is as am, pm, 午前 or 午後, or empty.
func TimeOfDay(half string, hour, minute, second int) (_ time.Duration, valid bool) {
	if half != "" && hour <= 12 {
		if hour %= 12; half == "午後" || half[0] == 'p' {
			hour += 12
		}
	}
	return time.Duration((hour*60+minute)*60+second) * time.Second, hour <= 24 && minute <= 59 && second <= 59
}

func dayOf(year, month, day int) (time.Time, bool) {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return t, t.Day() == day && int(t.Month()) == month
}

var (
	dateParts  = regexp.MustCompile(`\d+|[a-z]+|[^ ,./()年月日-]`)
	dateTrim   = regexp.MustCompile(`^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|` + weekdayText + `(?: (?:0?0:00(?::00)?|12:00(?::00)? am))?$`)
	monthNames = strings.Fields("january february march april may june july august september october november december")
)

// The years that are tried for a day that is shown without one.
const firstLikelyYear, lastLikelyYear = 1970, 2069

// DaysShownAs returns each day that some spreadsheet could show as a text: two for 3/1/2027, and many for 3月1日.
func DaysShownAs(text string) []time.Time {
	if t, ok := ParseDate(text); ok {
		return []time.Time{t}
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil || len(text) > longestDate {
		return nil
	}
	parts := dateParts.FindAllString(dateTrim.ReplaceAllString(plainDate(text), ""), -1)
	var days []time.Time
	add := func(month, day string, years ...int) {
		number := whole(month)
		if len(month) >= 3 && number == 0 {
			number = 1 + slices.IndexFunc(monthNames, func(name string) bool { return strings.HasPrefix(name, month) })
		}
		for _, year := range years {
			if t, ok := dayOf(year, number, whole(day)); ok {
				days = append(days, t)
			}
		}
	}
	switch len(parts) {
	case 2:
		for year := firstLikelyYear; year <= lastLikelyYear; year++ {
			add(parts[0], parts[1], year)
			add(parts[1], parts[0], year)
		}
	case 3:
		add(parts[0], parts[1], yearsShownAs(parts[2])...)
		add(parts[1], parts[0], yearsShownAs(parts[2])...)
		add(parts[1], parts[2], yearsShownAs(parts[0])...)
	}
	return days
}

func yearsShownAs(digits string) []int {
	switch year, err := strconv.Atoi(digits); {
	case err == nil && len(digits) == 2:
		return []int{1900 + year, 2000 + year}
	case err == nil && len(digits) == 4:
		return []int{year}
	}
	return nil
}

var digitRuns = regexp.MustCompile(`\d+`)

// ShownDate returns the time that a sheet's number stands for, if the cell shows it as a date.
// It goes by whether the digits shown are that date's, since reading each cell's format would slow every run.
func (c Cell) ShownDate() (time.Time, bool) {
	value := c.Value()
	n, _ := strconv.ParseFloat(value.Entered, 64)
	if value.Kind != Number || c.Shown == value.Entered || n < leastSerial || n > mostSerial {
		return time.Time{}, false
	}
	t := timeOf(n)
	runs := digitRuns.FindAllString(c.Shown, -1)
	if strings.HasPrefix(strings.Join(runs, ""), strconv.Itoa(int(n))) {
		return time.Time{}, false
	}
	year, month, day := t.Date()
	ofDay := []int{year, year % 100, int(month), day, whole(t.Format("20060102")), whole(t.Format("200601"))}
	for _, before := range eras {
		ofDay = append(ofDay, year-before)
	}
	ofTime := []int{t.Hour(), (t.Hour()+11)%12 + 1, t.Minute(), t.Second(), t.Add(-time.Second).Second()}
	found := 0
	for _, run := range runs {
		if slices.Contains(ofDay, whole(run)) {
			found++
		} else if !slices.Contains(ofTime, whole(run)) {
			return time.Time{}, false
		}
	}
	named := strings.Contains(strings.ToLower(c.Shown), monthNames[month-1][:3])
	if found == 0 || found == 1 && !named && len(runs[0]) < 6 {
		return time.Time{}, false
	}
	return t, true
}
