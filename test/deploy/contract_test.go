package deploy

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/zclconf/go-cty/cty"

	"github.com/rowcall/rowcall/functions/ingest"
	"github.com/rowcall/rowcall/functions/process"
	"github.com/rowcall/rowcall/internal/cloud"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/ledger/firestore"
)

const everyLimit = `
name               = "team"
allowed_models     = ["small", "large"]
allowed_folders    = { "` + spreadsheet + `" = ["https://drive.google.com/drive/folders/1photos-0123456789abcdef"] }
allowed_providers  = ["vertex", "openai-compatible"]
allowed_locations  = ["eu"]
model_server       = { url = "https://models.example.com/v1", key_secret = { name = "key", version = 1 } }
allowed_hosts      = ["example.com", "*.example.org"]
prices             = { large = { input = 0.5, output = 2 } }
max_run_budget_usd = 2.5
daily_budget_usd   = 7
retention_days     = 3
paused             = true
language           = "ja"
process_instances  = 4
sheets_quota       = { reads = 300, writes = 120 }
`

var anyOrder = cmpopts.SortSlices(strings.Compare)

// A service is how one function is served.
type service struct {
	environment                     map[string]string
	instances, concurrency, timeout int
}

// services returns each function's service, by entry point.
func (m *module) services() map[string]service {
	template := m.resource("google_cloud_run_v2_service.ingest").block("template")
	timeout, _ := time.ParseDuration(argument[string](template, "timeout"))
	variables := argument[map[string]string](template.block("containers").block("dynamic"), "for_each")
	services := map[string]service{variables["FUNCTION_TARGET"]: {
		variables, argument[int](template.block("scaling"), "max_instance_count"),
		argument[int](template, "max_instance_request_concurrency"), int(timeout.Seconds()),
	}}
	for _, function := range m.resource("google_cloudfunctions2_function.function").all() {
		target, settings := argument[string](function.block("build_config"), "entry_point"), function.block("service_config")
		variables := argument[map[string]string](settings, "environment_variables")
		variables["FUNCTION_TARGET"] = target // as the platform does
		services[target] = service{
			variables, argument[int](settings, "max_instance_count"),
			argument[int](settings, "max_instance_request_concurrency"), argument[int](settings, "timeout_seconds"),
		}
	}
	return services
}

// environment returns every variable that some function gets.
func (m *module) environment() map[string]string {
	all := map[string]string{}
	for _, service := range m.services() {
		maps.Copy(all, service.environment)
	}
	return all
}

// account returns the address of one of the module's service accounts.
func (m *module) account(name, key string) string {
	each := cty.ObjectVal(map[string]cty.Value{"key": cty.StringVal(key)})
	return argument[string](instance{m, m.named["google_service_account."+name], each}, "account_id") + "@demo.iam.gserviceaccount.com"
}

func config(t *testing.T, variables map[string]string) cloud.Config {
	t.Helper()
	c, err := cloud.LoadConfig(variables)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// matches returns the first group of each match.
func matches(pattern, text string) (groups []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

func TestEveryEntryPointIsDeployed(t *testing.T) {
	t.Parallel()
	registered := matches(`functions\.HTTP\("(\w+)"`, read(t, root+"/function.go"))
	if diff := cmp.Diff(registered, slices.Collect(maps.Keys(load(t, "").services())), anyOrder); diff != "" {
		t.Errorf("entry points (-function.go +terraform):\n%s", diff)
	}
}

func TestTheRuntimeCanBuildTheModule(t *testing.T) {
	t.Parallel()
	want := "go1" + matches(`(?m)^go 1\.(\d+)`, read(t, root+"/go.mod"))[0]
	if got := load(t, "").variables["runtime"].AsString(); got != want {
		t.Errorf("got the runtime %s, want %s", got, want)
	}
}

func TestTerraformSetsTheVariablesThatTheCodeReads(t *testing.T) {
	t.Parallel()
	want := []string{"ROWCALL_MODEL_URL"} // which package model reads, as on a laptop
	for field := range reflect.TypeFor[cloud.Config]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("env"), ",")
		want = append(want, name)
	}
	got := slices.DeleteFunc(slices.Collect(maps.Keys(load(t, everyLimit).environment())), func(name string) bool { return !strings.HasPrefix(name, "ROWCALL_") })
	if diff := cmp.Diff(want, got, anyOrder); diff != "" {
		t.Errorf("variables (-code +terraform):\n%s", diff)
	}
}

func TestTheCodeReadsEachSettingAsItWasMeant(t *testing.T) {
	t.Parallel()
	m := load(t, everyLimit)
	policy := []string{"Caller", "AllowedSpreadsheets", "AllowedFolders", "AllowedModels", "AllowedProviders", "AllowedLocations", "Prices", "MaxRunBudget", "Paused", "Language", "ProcessInstances"}
	for function, uses := range map[string]struct {
		account  string
		notThese []string
	}{
		"ingest":    {"sheets", nil},
		"process":   {"gemini", slices.Concat(policy, []string{"DailyBudget", "SheetsReads", "SheetsWrites"})},
		"writeback": {"sheets", slices.Concat(policy, []string{"AllowedHosts"})},
	} {
		service := m.services()[function]
		want := cloud.Config{
			Project: "demo", Account: m.account("runtime", uses.account), Caller: m.account("caller", "ingest"),
			Database:  argument[string](m.resource("google_firestore_database.ledger"), "name"),
			TopicRows: "team-rows", TopicWake: "team-wake", TopicTopUp: "team-topup",
			AllowedSpreadsheets: []string{spreadsheet}, AllowedModels: []string{"small", "large"},
			AllowedFolders: map[string][]string{spreadsheet: {"1photos-0123456789abcdef"}}, AllowedHosts: []string{"example.com", "*.example.org"},
			AllowedProviders: []string{"vertex", "openai-compatible"}, AllowedLocations: []string{"eu"},
			Prices:       map[string]job.Price{"large": {Input: 0.5, Output: 2}},
			MaxRunBudget: 2.5, DailyBudget: 7, RetentionDays: 3, Paused: true, Language: "ja",
			SheetsReads: 300, SheetsWrites: 120, ProcessInstances: 4,
			FunctionTimeout: time.Duration(service.timeout) * time.Second,
			AckDeadline:     time.Duration(argument[int](m.instances("google_pubsub_subscription")[0], "ack_deadline_seconds")) * time.Second,
		}
		if diff := cmp.Diff(want, config(t, service.environment), cmpopts.IgnoreFields(want, uses.notThese...)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", function, diff)
		}
	}
}

// Any change to a function rebuilds it.
func TestWhatAnOperatorAllowsIsNoPartOfAnyFunction(t *testing.T) {
	t.Parallel()
	m := load(t, "")
	for _, variable := range []string{"allowed_spreadsheets", "allowed_folders", "allowed_models", "allowed_locations", "audiences", "invokers", "max_run_budget_usd", "paused", "language"} {
		m.variables[variable] = cty.DynamicVal
	}
	for name, variables := range local[map[string]any](m, "environment") {
		if changes := strings.Contains(fmt.Sprint(variables), unknown); changes != (name == "ingest") {
			t.Errorf("got %v for %s, want only ingest's environment to change", variables, name)
		}
	}
	if m.resource("google_cloudfunctions2_function.ingest").block("service_config").body.Attributes["environment_variables"] != nil {
		t.Error("the function that builds ingest must have no environment")
	}
}

func TestTerraformAndTheCodeHaveTheSameDefaults(t *testing.T) {
	t.Parallel()
	code := config(t, map[string]string{"ROWCALL_PROJECT": "demo", "ROWCALL_ALLOWED_SPREADSHEETS": spreadsheet})
	terraform := config(t, load(t, "").environment())
	if diff := cmp.Diff(code, terraform, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(code, "Account", "Caller")); diff != "" {
		t.Errorf("defaults (-code +terraform):\n%s", diff)
	}
}

func TestEachTopicGoesToItsFunction(t *testing.T) {
	t.Parallel()
	m := load(t, everyLimit)
	c, got := config(t, m.services()["ingest"].environment), map[string]string{}
	for topic, to := range m.routes() {
		got[topic] = to.function + to.path
	}
	want := map[string]string{c.TopicRows: "process/", c.TopicWake: "writeback/", c.TopicTopUp: "ingest/topup"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("routes (-code +terraform):\n%s", diff)
	}
}

type route struct{ function, path string }

// routes returns where each topic's messages are pushed.
func (m *module) routes() map[string]route {
	routes := map[string]route{}
	for _, topic := range m.instances("google_pubsub_topic") {
		routes[argument[string](topic, "name")] = route{topic.each.GetAttr("key").AsString(), topic.each.GetAttr("value").GetAttr("path").AsString()}
	}
	return routes
}

func TestInstancesFitTheQuotaAndTheWindow(t *testing.T) {
	t.Parallel()
	for settings, instances := range map[string]int{"": 1, everyLimit: 4} {
		services := load(t, settings).services()
		for _, function := range []string{"ingest", "writeback"} {
			if got := services[function].instances; got != 1 {
				t.Errorf("%s may have %d instances, and its share of the Sheets quota is for 1", function, got)
			}
		}
		process, told := services["process"], config(t, services["ingest"].environment).ProcessInstances
		if process.instances != instances || told != instances {
			t.Errorf("process has %d instances, and ingest fills %d; want %d", process.instances, told, instances)
		}
	}
}

func TestProcessHasMemoryForItsFiles(t *testing.T) {
	t.Parallel()
	served := load(t, "").services()["process"].environment["GOMEMLIMIT"]
	// The collector lets the heap double, and as much again is for the open row jobs and the pages being turned into text.
	var mebibytes int64
	if _, err := fmt.Sscanf(served, "%dMiB", &mebibytes); err != nil || mebibytes<<20 < 4*process.FileMemory {
		t.Errorf("process may use %s (%v), and holds up to %d bytes of files", served, err, process.FileMemory)
	}
}

func TestRecordsExpireAndOnlyOpenIsIndexed(t *testing.T) {
	t.Parallel()
	type field struct{ Indexed, TTL bool }
	got, want := map[string]field{}, map[string]field{}
	for _, kind := range ledger.Kinds {
		want[string(kind)+"."+firestore.FieldData] = field{}
		want[string(kind)+"."+firestore.FieldExpires] = field{TTL: true}
	}
	for _, f := range load(t, "").instances("google_firestore_field") {
		indexes := f.block("index_config").body
		got[argument[string](f, "collection")+"."+argument[string](f, "field")] = field{
			Indexed: indexes == nil || len(indexes.Blocks) > 0, TTL: f.block("ttl_config").body != nil,
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("fields (-code +terraform):\n%s", diff)
	}
}

func TestSchedulesSendTheHeaderThatIngestReads(t *testing.T) {
	t.Parallel()
	if !strings.Contains(read(t, root+"/terraform/schedules.tf"), ingest.DelayHeader+" = ") {
		t.Errorf("no schedule sends %s", ingest.DelayHeader)
	}
}

func TestTheManualListsEveryVariable(t *testing.T) {
	t.Parallel()
	manual := read(t, root+"/docs/deploy.md")
	if diff := cmp.Diff(slices.Collect(maps.Keys(load(t, "").variables)), matches("(?m)^\\| `([a-z_]+)` \\|", manual), anyOrder); diff != "" {
		t.Errorf("variables (-terraform +docs/deploy.md):\n%s", diff)
	}
	for name := range load(t, everyLimit).environment() {
		if name != "FUNCTION_TARGET" && !strings.Contains(manual, name) {
			t.Errorf("docs/deploy.md does not mention %s", name)
		}
	}
}

// Vertex AI has prices of its own, and ingest and writeback work out what a call can cost.
func TestEveryFunctionKnowsWhereGeminiIsCalled(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]string{
		`vertex_location = "europe-west4"`:                  "true europe-west4",
		`gemini_key_secret = { name = "key", version = 1 }`: " ",
	} {
		for function, service := range load(t, settings).services() {
			if got := service.environment["GOOGLE_GENAI_USE_VERTEXAI"] + " " + service.environment["GOOGLE_CLOUD_LOCATION"]; got != want {
				t.Errorf("with %s: %s gets %q, want %q", settings, function, got, want)
			}
		}
	}
}
