package fuzz

// ChooseFrom and SeedInputs let the tests decode inputs as Suite.Fuzz does.
var (
	ChooseFrom = chooseFrom
	SeedInputs = seedInputs
)

// Worker returns what a fuzzing worker does with each input. It gives the failure.
func (r *Runner[S]) Worker(dir string) func(input []byte) (string, error) {
	return (&fuzzTarget{session: r.session, dir: dir, name: "FuzzUser", hurried: true, failures: map[string]string{}}).run
}
