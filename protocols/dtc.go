package protocols

import (
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

// Token is the state of [DTC]: the counter whose marks are tokens.
type Token struct{ DT int }

// DTC circulates tokens so that no process acts more than N-1 times between two
// actions of another (Protocol 5.1, Theorem 10).
func DTC() ring.Protocol[Token] {
	return ring.Protocol[Token]{
		Name:        "dtc",
		Description: aboutDTC,
		Max:         func(n int) Token { return Token{DT: counterMax(n)} },
		Actions:     []ring.Action[Token]{{Name: "A", Guard: HasToken, Do: passToken}},
	}
}

// HasToken reports whether the process holds a token.
func HasToken(v ring.View[Token]) bool {
	return v.Self().DT != above(v.Left().DT, v.SmallestNonDivisor())
}

func passToken(v ring.View[Token], _ ring.Coins) Token {
	return Token{DT: above(v.Left().DT, v.SmallestNonDivisor())}
}

// DTCClaims returns Lemma 9 with Corollary 4, and Theorem 10.
func DTCClaims() []properties.Claim[Token] {
	return claims(DTC(), ring.Distributed, properties.NoDeadlock[Token](), fairAsDTC[Token]())
}

func fairAsDTC[S comparable]() properties.Property[S] {
	return properties.Fair[S]("n-1", func(n int) int { return n - 1 })
}

func counterMax(n int) int { return ring.SmallestNonDivisor(n) - 1 }

// above is the one value of a counter modulo m that does not mark its process.
func above(left, m int) int { return (left + 1) % m }
