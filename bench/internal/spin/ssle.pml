/* SSLE on a ring of N, with counters modulo M, under the central daemon: is "one
   privilege" closed? One step from each configuration that has one settles it. */

byte dt[N], t[N], lm[N];
bit c[N];
byte p, privileges;

#define left ((p + N - 1) % N)
#define passed(x) ((x[left] + 1) % M)
#define marked(x) (x[p] != passed(x))

inline choose(x, values) {
	do
	:: x < values - 1 -> x++
	:: break
	od
}

inline count() {
	privileges = 0;
	for (p : 0 .. N - 1) { privileges = privileges + marked(t) }
	p = 0
}

active proctype daemon() {
	atomic {
		for (p : 0 .. N - 1) { choose(t[p], M) }
		count();
		if
		:: privileges != 1 -> goto done
		:: else
		fi;
		for (p : 0 .. N - 1) { choose(dt[p], M); choose(lm[p], M); choose(c[p], 2) }
		p = 0;
		choose(p, N);
		if
		:: !marked(dt) -> goto reset
		:: else -> dt[p] = passed(dt)
		fi;
		if
		:: marked(t) ->
			if
			:: marked(lm) && c[p] != c[left] -> c[p] = c[left]; lm[p] = passed(lm)
			:: marked(lm) && c[p] == c[left] -> c[p] = 0; choose(c[p], 2)
			:: !marked(lm) -> c[p] = c[left]
			fi;
			t[p] = passed(t)
		:: skip /* no privilege, or a lost toss */
		fi;
		count();
		assert(privileges == 1);
reset:		p = 0;
done:		skip
	}
}
