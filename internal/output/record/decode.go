package record

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ProofKind is the "kind" of a saved proof.
const ProofKind = "proof"

// ErrProof is the error for a saved proof, which prove --out puts beside counterexamples.
var ErrProof = errors.New("it is a proof, not a counterexample; verify confirms it")

// Decode reads a document as tolerantly as Unmarshal does, requires every key
// that Encode always writes, and validates the result.
func Decode(data []byte) (*Document, error) {
	if len(data) > MaxFileSize {
		return nil, ErrTooLarge
	}
	text, err := utf8Text(data)
	if err != nil {
		return nil, err
	}
	r := reader{keys: map[reflect.Type][]key{}}
	if err := r.readHeader(text); err != nil {
		return nil, err
	}
	file, err := unmarshal[stored](text,
		json.UnmarshalFromFunc(r.variable), json.UnmarshalFromFunc(r.state), json.UnmarshalFromFunc(r.states),
		json.UnmarshalFromFunc(r.message), json.UnmarshalFromFunc(r.reserveSteps), json.UnmarshalFromFunc(r.moves),
		json.UnmarshalFromFunc(r.toggles), json.UnmarshalFromFunc(r.object))
	if err != nil {
		return nil, err
	}
	if err := CheckCanary(file.Unrounded); err != nil {
		return nil, err
	}
	if err := file.Validate(); err != nil {
		return nil, err
	}
	return &file.Document, nil
}

// readHeader refuses another format, or a later version of this one, in which the
// other keys may have any shape. It also finds which variables are unsigned, as
// states may come before "variables" in a file whose keys were sorted.
func (r *reader) readHeader(text []byte) error {
	header, err := unmarshal[struct {
		Format    jsontext.Value `json:"format"`
		Version   jsontext.Value `json:"version"`
		Kind      jsontext.Value `json:"kind"`
		Variables jsontext.Value `json:"variables"`
		Network   jsontext.Value `json:"network"`
	}](text)
	if whole := jsontext.Value(text); whole.Kind() != '{' && whole.IsValid() {
		return errors.New("not a ringcheck counterexample: the file is not a JSON object")
	}
	if err != nil {
		return err
	}
	// What is wrong with these values is reported when the whole file is read.
	format, _ := unmarshal[string](header.Format)
	if kind, _ := unmarshal[string](header.Kind); format == "" && kind == ProofKind {
		return ErrProof
	}
	if err := checkFormat(format); err != nil {
		return err
	}
	if version, _ := unmarshal[int](header.Version); version > Version {
		return checkVersion(version)
	}
	network, _ := unmarshal[map[string]jsontext.Value](header.Network)
	r.steps = min(bytes.Count(text, []byte(`"moves"`)), len(text)/leastStepSize)
	r.inState = findUnsigned(header.Variables)
	r.inMessage = findUnsigned(network["message"])
	return nil
}

const leastStepSize = len(`{"moves":[{"process":0,"action":"A","state":[]}]},`)

// unsignedColumns has an entry for each variable of a list.
type unsignedColumns []bool

func (u unsignedColumns) has(variable int) bool { return variable < len(u) && u[variable] }

func findUnsigned(list jsontext.Value) (unsigned unsignedColumns) {
	variables, _ := unmarshal[[]struct {
		Max jsontext.Value `json:"max"`
	}](list)
	for _, x := range variables {
		greatest, err := unmarshal[uint64](x.Max)
		unsigned = append(unsigned, err == nil && greatest > math.MaxInt64)
	}
	return unsigned
}

func checkFormat(format string) error {
	switch format {
	case Format:
		return nil
	case "":
		return fmt.Errorf(`not a ringcheck counterexample: it lacks "format": %q`, Format)
	}
	return fmt.Errorf("not a ringcheck counterexample: its format is %.60q, not %q", format, Format)
}

// reader has the parts of reading a document that the library does not do. Its
// methods return errors.ErrUnsupported to leave a value to the library.
type reader struct {
	inState, inMessage unsignedColumns
	keys               map[reflect.Type][]key
	// With these, a large file leaves little for the garbage collector.
	pool      Pool
	oneState  State
	allStates stateList
	allMoves  moveList
	// steps is about how many the file has.
	steps int
}

// The library reads these in its own way.
type (
	stateList []State
	moveList  []Move
)

func (r *reader) variable(in *jsontext.Decoder, x *Variable) error {
	_, earlier := in.StackIndex(in.StackDepth())
	unsigned := r.inState
	if jsontext.Pointer("/network").Contains(in.StackPointer()) {
		unsigned = r.inMessage
	}
	if !unsigned.has(int(earlier)) {
		return errors.ErrUnsupported
	}
	var read unsignedVariable
	err := json.UnmarshalDecode(in, &read)
	*x = read.asVariable()
	return err
}

func (r *reader) state(in *jsontext.Decoder, s *State) error { return r.values(in, s, r.inState) }

func (r *reader) message(in *jsontext.Decoder, m *Message) error {
	return r.values(in, (*State)(m), r.inMessage)
}

func (r *reader) values(in *jsontext.Decoder, s *State, unsigned unsignedColumns) error {
	if in.PeekKind() != '[' {
		return errors.ErrUnsupported
	}
	_, err := in.ReadToken()
	r.oneState = r.oneState[:0]
	for i := 0; err == nil && in.PeekKind() != ']'; i++ {
		r.oneState = append(r.oneState, 0)
		if unsigned.has(i) {
			var value uint64
			err = json.UnmarshalDecode(in, &value)
			r.oneState[i] = int64(value)
		} else {
			err = json.UnmarshalDecode(in, &r.oneState[i])
		}
	}
	if err != nil {
		return err
	}
	*s = r.pool.State(r.oneState)
	_, err = in.ReadToken()
	return err
}

func (r *reader) states(in *jsontext.Decoder, states *[]State) error {
	err := json.UnmarshalDecode(in, &r.allStates)
	*states = slices.Clone(r.allStates)
	return err
}

// reserveSteps saves growing the list, whose large leavings could not be used again.
func (r *reader) reserveSteps(_ *jsontext.Decoder, steps *[]Step) error {
	*steps = make([]Step, 0, r.steps)
	return errors.ErrUnsupported
}

func (r *reader) moves(in *jsontext.Decoder, moves *[]Move) error {
	err := json.UnmarshalDecode(in, &r.allMoves)
	*moves = r.pool.Moves(r.allMoves)
	return err
}

func (r *reader) toggles(in *jsontext.Decoder, toggles *Toggles) error {
	var marked Marked
	err := json.UnmarshalDecode(in, &marked)
	*toggles = r.pool.Toggles(marked)
	return err
}

// key is the name in a file of a struct's field.
type key struct {
	name     string
	field    []int
	required bool
}

func (r *reader) keysOf(t reflect.Type) []key {
	if r.keys[t] != nil {
		return r.keys[t]
	}
	for _, f := range reflect.VisibleFields(t) {
		if name, options, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
			r.keys[t] = append(r.keys[t], key{name: name, field: f.Index, required: options == ""})
		}
	}
	return r.keys[t]
}

// object reads a struct, and refuses it if a key is missing. The library would
// leave that field zero, and the file would then tell of another run.
func (r *reader) object(in *jsontext.Decoder, target any) error {
	object := reflect.ValueOf(target).Elem()
	if object.Kind() != reflect.Struct || in.PeekKind() != '{' {
		return errors.ErrUnsupported
	}
	if _, err := in.ReadToken(); err != nil {
		return err
	}
	opening := in.InputOffset() - 1
	keys := r.keysOf(object.Type())
	var seen uint64 // a bit for each key
	for in.PeekKind() != '}' {
		token, err := in.ReadToken()
		if err != nil {
			return err
		}
		name := token.String()
		if i := slices.IndexFunc(keys, func(k key) bool { return k.name == name }); i >= 0 {
			seen |= 1 << i
			err = json.UnmarshalDecode(in, object.FieldByIndex(keys[i].field).Addr().Interface())
		} else {
			err = in.SkipValue()
		}
		if err != nil {
			return err
		}
	}
	_, err := in.ReadToken()
	for i, k := range keys {
		if k.required && seen&(1<<i) == 0 {
			return missingKey{k.name, opening}
		}
	}
	return err
}
