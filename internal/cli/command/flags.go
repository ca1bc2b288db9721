package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// mayBeRepeated ends the help of each flag that collects its values.
const mayBeRepeated = "; may be repeated"

// checkFlags refuses two slips that pflag accepts in silence: a repeated flag, of which
// it keeps the last, and a missing value, for which it takes the next flag.
func checkFlags(parsed *pflag.FlagSet, args []string) error {
	again := pflag.NewFlagSet("", pflag.ContinueOnError)
	again.SetNormalizeFunc(parsed.GetNormalizeFunc())
	again.AddFlagSet(parsed)
	given := map[*pflag.Flag]string{}
	var mistake error
	// The flags have been parsed once, so the only error is the mistake.
	_ = again.ParseAll(args, func(f *pflag.Flag, value string) error {
		first, repeated := given[f]
		given[f] = value
		isSwitch := f.NoOptDefVal != ""
		switch {
		case looksLikeFlag(parsed, value) && !hasJoinedValue(args, f, value):
			mistake = fmt.Errorf("--%s needs a value, but is followed by %s; if that is the value, write --%[1]s=%[2]s", f.Name, value)
		case !repeated, strings.HasSuffix(f.Usage, mayBeRepeated), isSwitch && value == first:
		default:
			mistake = fmt.Errorf("--%s is given twice, as %q and %q: give it once", f.Name, first, value)
		}
		return mistake
	})
	return mistake
}

// looksLikeFlag allows other words with one dash, which a user's predicate may be called.
func looksLikeFlag(flags *pflag.FlagSet, value string) bool {
	name, dashed := strings.CutPrefix(value, "-")
	return dashed && (strings.HasPrefix(name, "-") || flags.Lookup(name) != nil || len(name) == 1 && flags.ShorthandLookup(name) != nil)
}

func hasJoinedValue(args []string, f *pflag.Flag, value string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return strings.EqualFold(arg, "--"+f.Name+"="+value) })
}
