package sheets

// Findings are for pasting into bug reports, so they are in English for every reader.
const (
	probeCanEdit  untriable = "this account can edit any range that it protects"
	probeNoTable  untriable = "Sheets made no checkbox"
	probeLostPins untriable = "a run that began meanwhile took the probe's pins"
)

// probeBeliefs is the one list that the probe and the stand-in's contract tests try, in this order.
// Those that protect cells come last, since a protection stays until the tab goes.
var probeBeliefs = []Belief{
	{
		Name: "read-values", try: (*scratch).readGivesValues, Essential: true,
		Claim: "a read through a pin gives shown and entered values", Otherwise: "rowcall cannot tell what a row holds",
	},
	{
		Name: "read-pins", try: (*scratch).readNamesPins,
		Claim: "a read names each row's pin", Otherwise: "rowcall looks pins up, with more reads",
	},
	{
		Name: "read-blocks", try: (*scratch).readSeparatesRows,
		Claim: "each pinned row is read as its own block", Otherwise: "rowcall reads joined blocks too",
	},
	{
		Name: "read-clipped", try: (*scratch).readIsClipped, Essential: true,
		Claim: "a read may run past the last row", Otherwise: "rowcall cannot read to the end of a tab",
	},
	{
		Name: "null", try: (*scratch).nullSkips, Essential: true,
		Claim: "null leaves a cell alone", Otherwise: "rowcall restores its first row and refuses to write",
	},
	{
		Name: "echo", try: (*scratch).echoIsWhole,
		Claim: "a write's echo has the whole row", Otherwise: "rowcall reads the rows back",
	},
	{
		Name: "empty-write", try: (*scratch).emptyWriteIsEchoed,
		Claim: "a write of no cells echoes its row", Otherwise: "rowcall reads the header back",
	},
	{
		Name: "raw-text", try: (*scratch).textStaysText, Essential: true,
		Claim: "written text stays text", Otherwise: "an answer could become a formula",
	},
	{
		Name: "long-cell", try: (*scratch).longestCellFits, Essential: true,
		Claim: "a cell takes 50,000 characters, and a refused write changes nothing", Otherwise: "a long answer could stop a run",
	},
	{
		Name: "pin-sort", try: (*scratch).pinFollowsSort,
		Claim: "a pin follows a sort", Otherwise: "rowcall undoes a write that meets one",
	},
	{
		Name: "pin-move", try: (*scratch).pinFollowsMoves,
		Claim: "a pin follows inserts, deletes and moves", Otherwise: "rowcall undoes a write that meets one",
	},
	{
		Name: "pin-paste", try: (*scratch).pinIgnoresPaste,
		Claim: "a pin stays put in a cut and paste", Otherwise: "rowcall has less to undo",
	},
	{
		Name: "lost-pin", try: (*scratch).lostPinWritesNothing, Essential: true,
		Claim: "a write through a lost pin changes nothing", Otherwise: "a late write could reach the wrong row",
	},
	{
		Name: "lost-pin-reply", try: (*scratch).lostPinIsAccepted, needs: []string{"lost-pin"},
		Claim: "a write through a lost pin is not refused", Otherwise: "rowcall reads again and writes the other rows",
	},
	{
		Name: "empty-delete", try: (*scratch).emptyDeleteSucceeds,
		Claim: "deleting metadata that is not there succeeds", Otherwise: "rowcall goes on without the deletion",
	},
	{
		Name: "id-reuse", try: (*scratch).idCanBeReused,
		Claim: "one request may create, delete and create a metadata id", Otherwise: "rowcall makes the deletion first",
	},
	{
		Name: "id-taken", try: (*scratch).takenIDFailsAll, Essential: true,
		Claim: "a taken metadata id fails its whole request", Otherwise: "two machines could pay for one job",
	},
	{
		Name: "lookup", try: (*scratch).lookupNeedsAll, Essential: true,
		Claim: "a lookup by id, key and value needs all to match", Otherwise: "one run could remove another's mark",
	},
	{
		Name: "mark", try: (*scratch).markExcludes, Essential: true, needs: []string{"lookup"},
		Claim: "a job's mark keeps a second machine out", Otherwise: "two machines could pay for one job, or none run it",
	},
	{
		Name: "add-columns", try: (*scratch).columnsArriveEmpty, Essential: true, needs: []string{"lookup"},
		Claim: "columns are added once, and empty beside checkboxes", Otherwise: "add a job's headings by hand",
	},
	{
		Name: "column-styles", try: (*scratch).columnsTakeStyles, needs: []string{"lookup"},
		Claim: "new columns take a dropdown and a date format, which a written number keeps", Otherwise: "rowcall adds plain columns, and dates may show as numbers",
	},
	{
		Name: "empty-checkbox", try: (*scratch).emptiedBoxIsBlank,
		Claim: "a checkbox that has been emptied is blank", Otherwise: "rowcall reads its own as blank, and keeps them off the rows below the data",
	},
	{
		Name: "write-rows", try: (*scratch).batchLands, Essential: true, needs: []string{"lookup", "null"},
		Claim: "a batch of answers lands in its rows", Otherwise: "no run can finish",
	},
	{
		Name: "append", try: (*scratch).rowsAreAppendedOnce, Essential: true,
		Claim: "a row is appended once, as text, right below the last", Otherwise: "a job with into could add a row twice, or over another",
	},
	{
		Name: "table-checkbox", try: (*scratch).untouchedBoxIsEntered,
		Claim: "a Table's untouched checkbox has an entered value", Otherwise: "rowcall takes it for unticked",
	},
	{
		Name: "large-batch", try: (*scratch).largestBatchFits,
		Claim: "2,500 pins or rows fit one request", Otherwise: "rowcall sends smaller batches",
	},
	{
		Name: "protected-pin", try: (*scratch).protectedRowTakesPin,
		Claim: "a protected row takes a pin", Otherwise: "rowcall goes by row number there, and checks each write",
	},
	{
		Name: "protected-null", try: (*scratch).protectedCellTakesNull, needs: []string{"lookup", "null"},
		Claim: "a protected cell takes a null", Otherwise: "rowcall writes by row number, and checks each write",
	},
}
