package settings

import (
	"strconv"
	"strings"
	"time"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/ring"
)

// Change gives one field of a suite a new value.
type Change func(*Settings)

// Setting is a row of the table.
type Setting struct {
	// Name is that of the flag.
	Name string
	// Help has the name of the flag's value in back quotes. A switch has none.
	Help string
	// Default says what a suite that leaves the field at zero gets.
	Default string
	// InEnvironment is set if a variable can give the value too.
	InEnvironment bool
	// Switch is set if the flag needs no value.
	Switch bool
	// Choices are values to offer in completion.
	Choices []string

	field field
}

// The settings.
var (
	Daemon = &Setting{
		Name:    "daemon",
		Help:    "the `DAEMON`: " + strings.Join(plainDaemons, ", ") + " or bounded:K",
		Default: string(ring.Distributed),
		Choices: daemons,
		field:   fieldAt(func(s *Settings) *ring.Daemon { return &s.Daemon }, ParseDaemon, formatDaemon),
	}
	Sizes = &Setting{
		Name:          "sizes",
		Help:          "ring `SIZES`, such as 3..9 or 3,5,7",
		Default:       "2..64",
		InEnvironment: true,
		field:         fieldAt(func(s *Settings) *[]int { return &s.Sizes }, sizes.Parse, sizes.Format),
	}
	// SizesOrAll is Sizes for a command that can prove every size.
	SizesOrAll = &Setting{
		Name:          Sizes.Name,
		Help:          Sizes.Help + ", or all",
		Default:       Sizes.Default,
		InEnvironment: true,
		Choices:       []string{allSizes},
		field:         field{parse: parseSizesOrAll, format: Sizes.field.format},
	}
	Seed = &Setting{
		Name:          "seed",
		Help:          "the `SEED` of all random choices",
		Default:       "0",
		InEnvironment: true,
		field:         fieldAt(func(s *Settings) *uint64 { return &s.Seed }, parseSeed, formatSeed),
	}
	Cases = &Setting{
		Name:          "cases",
		Help:          "`K` runs for each property and size",
		Default:       "at least 100",
		InEnvironment: true,
		field:         fieldAt(func(s *Settings) *int { return &s.Cases }, AtLeast(1), strconv.Itoa),
	}
	Effort = &Setting{
		Name:          "effort",
		Help:          "allow `K` times the usual work for a run, a trap or a proof",
		Default:       "1",
		InEnvironment: true,
		field:         fieldAt(func(s *Settings) *int { return &s.Effort }, AtLeast(1), strconv.Itoa),
	}
	Time = &Setting{
		Name:          "time",
		Help:          "search for this `TIME` in all, such as 90s or 10m",
		InEnvironment: true,
		field:         fieldAt(func(s *Settings) *time.Duration { return &s.Time }, parseTime, time.Duration.String),
	}
	Shard = &Setting{
		Name:          "shard",
		Help:          "run only share `I/N` of the cases, for merge to join",
		InEnvironment: true,
		field:         fieldAt(func(s *Settings) *report.Shard { return &s.Shard }, parseShard, report.Shard.String),
	}
	SearchOnly = &Setting{
		Name:   "search-only",
		Help:   "turn off every prover, in shrinking too",
		Switch: true,
		field:  fieldAt(func(s *Settings) *bool { return &s.SearchOnly }, ParseSwitch, strconv.FormatBool),
	}
	Memory = &Setting{
		Name:    "memory",
		Help:    "the most `MEMORY` for a proof or an exact figure",
		Default: "2GiB",
		field:   fieldAt(func(s *Settings) *int64 { return &s.Memory }, parseMemory, formatMemory),
	}
)

var all = []*Setting{Daemon, Seed, Cases, Effort, Time, Sizes, Shard, SearchOnly, Memory}

// Parse reads a value of the setting.
func (s *Setting) Parse(text string) (Change, error) { return s.field.parse(strings.TrimSpace(text)) }

// In returns the value that a suite runs with, for help to show.
func (s *Setting) In(suite Settings) string {
	if text, isSet := s.field.format(&suite); isSet {
		return text
	}
	return s.Default
}

// field reads and writes one of the Settings as text.
type field struct {
	parse  func(string) (Change, error)
	format func(*Settings) (text string, isSet bool)
}

func fieldAt[T any](place func(*Settings) *T, parse func(string) (T, error), format func(T) string) field {
	return field{
		parse: func(text string) (Change, error) {
			value, err := parse(text)
			if err != nil {
				return nil, err
			}
			return func(suite *Settings) { *place(suite) = value }, nil
		},
		format: func(suite *Settings) (string, bool) {
			var zero T
			text := format(*place(suite))
			return text, text != format(zero)
		},
	}
}

const allSizes = "all"

func parseSizesOrAll(text string) (Change, error) {
	if !strings.EqualFold(text, allSizes) {
		return Sizes.field.parse(text)
	}
	return func(suite *Settings) { suite.Sizes, suite.AllSizes = nil, true }, nil
}
