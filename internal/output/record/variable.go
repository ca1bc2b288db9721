package record

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
)

// Variable is one field of the local state, ranging over Min..Max.
type Variable struct {
	// Name is the field's path, such as "Weak.T" or "Queue[2]".
	Name string `json:"name"`
	Min  int64  `json:"min,omitzero"`
	Max  int64  `json:"max"`
	// Labels holds what the field's String method gives for the values in use.
	Labels map[int64]string `json:"labels,omitempty"`
	// Unsigned is set just if Max is past the greatest int64. Every int64 that
	// stands for a value of the variable then holds the bits of a uint64.
	Unsigned bool `json:"-"`
}

// Text writes a value of the variable as a number.
func (x Variable) Text(value int64) string {
	if x.Unsigned {
		return strconv.FormatUint(uint64(value), 10)
	}
	return strconv.FormatInt(value, 10)
}

// Holds reports whether a value of another variable is one of this one's too.
func (x Variable) Holds(value int64, of Variable) bool {
	return (value >= 0 || x.Unsigned == of.Unsigned) && x.check(value) == nil
}

func (x Variable) less(a, b int64) bool {
	if x.Unsigned {
		return uint64(a) < uint64(b)
	}
	return a < b
}

// needs64Bits reports whether the second version of the format cannot hold the domain.
func (x Variable) needs64Bits() bool { return x.Unsigned || x.Min < 0 && x.Max > math.MaxInt64+x.Min }

func validateVariables(path string, variables []Variable) error {
	names := map[string]bool{}
	return each(path, variables, func(x Variable) error { return cmp.Or(x.validate(), declare(names, x.Name)) })
}

// validateValues checks a state or a message against the variables under a key.
func validateValues(values []int64, variables []Variable, key string) error {
	if len(values) != len(variables) {
		return fault("has length %d, but %q has length %d", len(values), key, len(variables))
	}
	for i, value := range values {
		if err := variables[i].check(value); err != nil {
			return fmt.Errorf("[%d]%w", i, err)
		}
	}
	return nil
}

func (x Variable) validate() error {
	if x.less(x.Max, x.Min) {
		return fault("the min, %s, is above the max, %s", x.Text(x.Min), x.Text(x.Max))
	}
	for _, value := range slices.Sorted(maps.Keys(x.Labels)) {
		if err := x.check(value); err != nil {
			return under(".labels", err)
		}
	}
	return nil
}

func (x Variable) check(value int64) error {
	switch {
	case x.less(value, x.Min):
		return fault("%s is below %s, the min of variable %.60q", x.Text(value), x.Text(x.Min), x.Name)
	case x.less(x.Max, value):
		return fault("%s is above %s, the max of variable %.60q", x.Text(value), x.Text(x.Max), x.Name)
	}
	return nil
}

// unsignedVariable is an unsigned Variable as a file has it.
type unsignedVariable struct {
	Name   string            `json:"name"`
	Min    uint64            `json:"min,omitzero"`
	Max    uint64            `json:"max"`
	Labels map[uint64]string `json:"labels,omitempty"`
}

func (x Variable) asUnsigned() unsignedVariable {
	return unsignedVariable{Name: x.Name, Min: uint64(x.Min), Max: uint64(x.Max), Labels: convertKeys[uint64](x.Labels)}
}

func (x unsignedVariable) asVariable() Variable {
	return Variable{Name: x.Name, Min: int64(x.Min), Max: int64(x.Max), Labels: convertKeys[int64](x.Labels), Unsigned: true}
}

func convertKeys[To, From int64 | uint64](labels map[From]string) map[To]string {
	if labels == nil {
		return nil
	}
	converted := make(map[To]string, len(labels))
	for value, label := range labels {
		converted[To(value)] = label
	}
	return converted
}

// State is the local state of one process: a value for each variable. Equal states
// of a document may share memory, as may moves and toggles, so none may be changed in place.
type State []int64
