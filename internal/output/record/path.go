package record

import (
	"fmt"
	"regexp"
)

var plainKey = regexp.MustCompile(`^[\w-]{1,60}$`)

// pathKey quotes a key unless it is a short, plain word.
func pathKey(key string) string {
	if plainKey.MatchString(key) {
		return key
	}
	return fmt.Sprintf("%.60q", key)
}

// each checks the items of the list at path.
func each[T any](path string, items []T, check func(T) error) error {
	for i, item := range items {
		if err := check(item); err != nil {
			return fmt.Errorf("%s[%d]%w", path, i, err)
		}
	}
	return nil
}

// under puts an error, if any, below path.
func under(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s%w", path, err)
}

// fault is an error at the place being checked.
func fault(format string, args ...any) error {
	return fmt.Errorf(": "+format, args...)
}
