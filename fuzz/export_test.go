package fuzz

// ChooseFrom and SeedInputs let the tests decode inputs as Suite.Fuzz does.
var (
	ChooseFrom = chooseFrom
	SeedInputs = seedInputs
)

// TryInput does to one input what Suite.Fuzz does, and returns the failure.
func (r *Runner[S]) TryInput(dir string, input []byte) (string, error) {
	return (&fuzzTarget[S]{session: r.session, dir: dir, name: "FuzzUser", failures: map[string]string{}}).run(input)
}
