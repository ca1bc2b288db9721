package drive

import (
	"context"
	"time"

	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/jobs/cases"
	"github.com/ringcheck/ringcheck/internal/jobs/check"
)

// Go's fuzzer takes an input that lasts ten seconds for a crash.
const (
	// answerTime is how long a worker lets the fuzzer wait.
	answerTime = 7 * time.Second
	// searchTime is how long it searches and shrinks, once an input's tables are ready.
	searchTime = 4 * time.Second
	// workerShrinkBudget lets every pass of shrinking have its turn in that time.
	workerShrinkBudget = 1 << 25
)

// Target is a native fuzz target. It takes one input at a time.
type Target struct {
	session *check.Session
	test    string
	// isWorker is set under go test -fuzz. Plain go test puts no limit on an input.
	isWorker bool

	// late brings the answer to an input that a worker could not wait for.
	late chan string
	// first is the property that an input begins with. It moves past one that ran out
	// of time, so that slow ones starve no other.
	first int
	// The fuzzer reruns a failure many times as it minimizes, so each property's is
	// shrunk and saved only once in a process.
	failures map[string]string
}

// NewTarget returns the target of the fuzz test with a name.
func NewTarget(s *check.Session, test string, isWorker bool) *Target {
	return &Target{session: s, test: test, isWorker: isWorker, failures: map[string]string{}}
}

// AnswerInTime is Run for a worker. Tables cannot be left out, since some starts are
// drawn from them, nor a counterexample be left unconfirmed. So such work goes on
// while the next inputs wait, and its failure is given as theirs. An input whose turn
// does not come in time is not tried.
func (f *Target) AnswerInTime(input []byte) string {
	timeout := time.After(answerTime)
	await := func() (_ string, arrived bool) {
		select {
		case message := <-f.late:
			f.late = nil
			return message, true
		case <-timeout:
			return "", false
		}
	}
	if f.late != nil {
		if message, arrived := await(); message != "" || !arrived {
			return message
		}
	}
	if err := noteUnfinished(input); err != nil {
		return "ringcheck: " + plainLines(err)
	}
	late := make(chan string, 1)
	f.late = late
	kept := append([]byte(nil), input...) // the fuzzer reuses its own
	go func() { late <- f.Run(context.Background(), kept) }()
	message, _ := await()
	return message
}

// Run returns the failure that an input causes, or "".
func (f *Target) Run(ctx context.Context, input []byte) string {
	message, err := watch.Run(ctx, func(ctx context.Context) (string, error) {
		c, err := cases.Draw(ctx, f.session, ChooseFrom(input))
		if err != nil {
			return "", err
		}
		in, err := cases.Prepare(ctx, f.session, c, hashOf(input))
		if err != nil {
			return "", err
		}
		return f.try(ctx, in)
	})
	switch {
	case check.Interrupted(ctx, err):
		return "ringcheck: go test's deadline came before this input was done: allow more time"
	case err != nil:
		return "ringcheck: " + plainLines(err)
	}
	return message
}

func (f *Target) try(ctx context.Context, in cases.Input) (string, error) {
	timed := ctx
	if f.isWorker {
		var cancel context.CancelFunc
		timed, cancel = context.WithTimeout(ctx, searchTime)
		defer cancel()
	}
	count := len(f.session.Program.Specs)
	for i := range count {
		property := (f.first + i) % count
		found, err := cases.Attack(ctx, timed, f.session, in, f.session.Claims[property])
		switch {
		case f.isWorker && check.Interrupted(timed, err):
			// It goes first next time, unless it has just had all the time to itself.
			f.first = (f.first + max(1, i)) % count
			return "", nil
		case err != nil:
			return "", err
		case found != nil:
			return f.fail(ctx, timed, found)
		}
	}
	return "", nil
}

// fail shrinks for as long as timed allows.
func (f *Target) fail(ctx, timed context.Context, found *check.Evidence) (string, error) {
	name := found.Claim.Spec.Name
	switch known := f.failures[name]; {
	case known != "" && f.isWorker:
		return known, nil // only a worker's last failure is shown
	case known != "":
		return words.Plain("this input too fails " + name + ", as shown above"), nil
	}
	if f.isWorker {
		found.ShrinkBudget = workerShrinkBudget
	}
	result, err := f.session.Conclude(timed, found)
	if f.isWorker && check.Interrupted(timed, err) {
		found.Unshrunk = "there was no time to shrink it"
		result, err = f.session.Conclude(ctx, found)
	}
	if err != nil {
		return "", err
	}
	f.failures[name] = failure(f.test, result, f.isWorker || ctx.Err() != nil)
	return f.failures[name], nil
}
