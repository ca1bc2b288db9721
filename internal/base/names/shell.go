package names

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./:@=-]+$`)

// ShellWord returns a name as it must be typed to a shell.
func ShellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return ShellQuoted(word)
}

// ShellQuoted returns a name in a shell's quotes, whether it needs them or not.
func ShellQuoted(word string) string {
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
