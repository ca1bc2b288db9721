package command

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/base/words"
)

const progressInterval = 250 * time.Millisecond

// meter keeps one line on a terminal up to date during long work.
type meter struct {
	screen *screen
	latest atomic.Pointer[fuzz.Progress]
}

func (m *meter) hear(p fuzz.Progress) { m.latest.Store(&p) }

// during shows progress on a subject while work runs, and then wipes the line.
// Quick work shows nothing.
func during[T any](m *meter, subject string, work func() (T, error)) (T, error) {
	if m.screen.terminal {
		var drawing sync.WaitGroup
		done := make(chan struct{})
		m.latest.Store(nil)
		drawing.Go(func() { m.draw(subject, done) })
		defer drawing.Wait()
		defer close(done)
	}
	return work()
}

func (m *meter) draw(subject string, done <-chan struct{}) {
	start, ticker := time.Now(), time.NewTicker(progressInterval)
	defer ticker.Stop()
	width := cmp.Or(m.screen.columns, 80) - 1 // a full line would wrap
	for drawn := false; ; drawn = true {
		select {
		case now := <-ticker.C:
			fmt.Fprintf(m.screen, "\r%-*.*s", width, width, words.Plain(progressLine(now.Sub(start), subject, m.latest.Load())))
		case <-done:
			if drawn {
				fmt.Fprintf(m.screen, "\r%s\r", strings.Repeat(" ", width))
			}
			return
		}
	}
}

func progressLine(elapsed time.Duration, subject string, p *fuzz.Progress) string {
	line := fmt.Sprintf("%4s  %s", elapsed.Truncate(time.Second), subject)
	switch {
	case p == nil:
		return line
	case p.Stage == fuzz.Mutating:
		return fmt.Sprintf("%s: mutant %d, %s", line, p.Done+1, p.Subject)
	}
	if p.Size == 0 {
		return fmt.Sprintf("%s: %s %s for whole classes of sizes", line, p.Stage, p.Subject)
	}
	line = fmt.Sprintf("%s: %s %s at N=%d", line, p.Stage, p.Subject, p.Size)
	if p.Done > 0 {
		line += fmt.Sprintf(", %d cases", p.Done)
	}
	return line
}
