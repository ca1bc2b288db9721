package fuzz

// ChooseFrom and SeedInputs let the tests decode inputs as Suite.Fuzz does.
var (
	ChooseFrom = chooseFrom
	SeedInputs = seedInputs
)

// Worker returns what a fuzzing worker does with each input. It gives the failure.
func (r *Runner[S]) Worker() func(input []byte) string {
	return newFuzzTarget(r.session, "TestUser", true).answerInTime
}
