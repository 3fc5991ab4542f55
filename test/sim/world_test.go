package sim

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/rig"
)

const spreadsheet = "1SimulatedSpreadsheet0000000000000000000000"

// A wiring is the three functions, as deployed or on a laptop. Its methods do not wait.
type wiring interface {
	// trigger calls accepted, with the world locked, if the run took the request.
	trigger(j *simJob, request api.Request, accepted func())
	cancel(j *simJob)
	// tend is what keeps runs going with no new trigger: the sweep, or running the command again.
	tend()
}

// A world is one history. Its lock is never held across a wait, and all methods
// expect it to be held but for those that wait, which say so.
type world struct {
	*rig.Rig
	plan
	sheet
	books
	items
	wiring wiring
	jobs   []*simJob

	mu                   sync.Mutex
	seed                 uint64
	dice                 map[string]*rand.Rand
	began                time.Time
	calm                 bool // trouble has stopped
	over                 bool
	downSince, downUntil time.Time // of Sheets
	processes            []*process
	writer               *process // the last to write, and when
	wroteAt              int
	busy                 int // goroutines under way
	working              sync.WaitGroup

	history  []string // its length serves as a clock that counts steps
	happened map[event]bool
	broken   string // the first promise to be broken, and how
}

func emptyWorld(seed uint64) *world {
	return &world{Rig: rig.New(), seed: seed, dice: map[string]*rand.Rand{}, began: time.Now(), happened: map[event]bool{}}
}

func newWorld(seed uint64) *world {
	w := emptyWorld(seed)
	w.plan = newPlan(w.rand("plan"))
	w.Sheets.Beliefs = w.beliefs
	w.planItems()
	w.setUpJobs()
	w.setUpSheet()
	w.setUpGemini()
	w.Gemini.SetLimits(geminisim.Limits{RequestsPerMinute: w.quota})
	if w.laptop {
		w.wiring = &laptop{world: w, interrupts: map[*simJob]func(){}}
	} else {
		w.wiring = &deployment{world: w, instances: map[string]*instance{}}
	}
	return w
}

// rand returns the draws for one purpose, which others' draws do not disturb.
func (w *world) rand(purpose string) *rand.Rand {
	if w.dice[purpose] == nil {
		w.dice[purpose] = rand.New(rand.NewPCG(w.seed, uint64(crc32.ChecksumIEEE([]byte(purpose)))))
	}
	return w.dice[purpose]
}

// strikes reports whether some trouble comes now.
func (w *world) strikes(e event, chance float64) bool {
	if w.calm || !w.allowed[e] || w.rand(string(e)).Float64() >= chance {
		return false
	}
	w.happened[e] = true
	return true
}

func (w *world) between(purpose string, least, most time.Duration) time.Duration {
	return least + time.Duration(w.rand(purpose).Int64N(int64(most-least)))
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (w *world) note(format string, args ...any) {
	if w.broken == "" {
		w.history = append(w.history, fmt.Sprintf("%9.3f ", time.Since(w.began).Seconds())+fmt.Sprintf(format, args...))
	}
}

func (w *world) now() int { return len(w.history) }

func (w *world) breaks(promise, format string, args ...any) {
	if w.broken == "" {
		w.note("BROKEN, with the sheet as\n%s", w.picture())
		w.broken = fmt.Sprintf("%q: ", promise) + fmt.Sprintf(format, args...)
	}
}

func (w *world) locked(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
}

// sleep waits, and lets go of the lock meanwhile.
func (w *world) sleep(d time.Duration) {
	w.mu.Unlock()
	defer w.mu.Lock()
	time.Sleep(d)
}

// spawn runs a function without the lock, after a delay.
func (w *world) spawn(delay time.Duration, do func()) {
	w.busy++
	w.working.Go(func() {
		defer w.locked(func() { w.busy-- })
		time.Sleep(delay)
		do()
	})
}

// live runs the history to its end. It takes the lock.
func (w *world) live() {
	defer w.working.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.maybeBeginWithItems()
	for _, j := range w.jobs {
		w.ask(j)
	}
	for time.Since(w.began) < w.storm && w.broken == "" {
		w.sleep(w.between("people", time.Second/2, 5*time.Second))
		w.maybeEdit(0.7)
		if j := oneOf(w.rand("people"), w.jobs...); w.strikes(cancelled, 0.15) {
			w.note("someone cancels job %s", j.name)
			w.wiring.cancel(j)
		} else if l, ok := w.wiring.(*laptop); ok && l.killCommands() {
			w.ask(j)
		} else if !w.run(j).Open() || w.rand("people").IntN(4) == 0 {
			w.ask(j)
		}
	}
	w.calm = true
	w.note("trouble stops")
	w.finish()
	w.over = true
	for _, p := range w.processes {
		p.kill()
	}
}
