package main

import (
	"strings"
	"testing"
)

func expect(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestLedgerAllowsEitherEndOfACutCommitAndNothingElse(t *testing.T) {
	l := ledger{entries: map[int64]entry{1: {10, true}, 2: {20, false}}}
	expect(t, l.check(map[int64]uint32{1: 10}), "")
	expect(t, l.check(map[int64]uint32{1: 10, 2: 20}), "")
	expect(t, l.check(map[int64]uint32{2: 20}), "lost")
	expect(t, l.check(map[int64]uint32{1: 10, 2: 21}), "not what was sent")
	expect(t, l.check(map[int64]uint32{1: 10, 3: 30}), "never committed")
}

func TestOneTooManyIsALeak(t *testing.T) {
	unused := usage{goroutines: 10, files: 7}
	for want, change := range map[string]func(*usage){
		"":                             func(*usage) {},
		"4 clients":                    func(u *usage) { u.clients++ },
		"4 connections to the backend": func(u *usage) { u.backendConnections++ },
		"1 prepared statements":        func(u *usage) { u.statements++ },
		"17 goroutines":                func(u *usage) { u.goroutines++ },
		"14 open files":                func(u *usage) { u.files++ },
	} {
		u := usage{clients: 3, backendConnections: 3, goroutines: 16, files: 13}
		change(&u)
		expect(t, u.leak(unused, 3), want)
	}
}

func TestMemoryMayWarmUpAndSpikeButNotClimb(t *testing.T) {
	over := func(at func(round float64) usage) error {
		usages := make([]usage, rounds)
		for i := range usages {
			usages[i] = at(float64(i))
		}
		return checkMemory(usages)
	}
	expect(t, over(func(r float64) usage { return usage{resident: 100 + 10*min(r, 9), heap: 10 + min(r, 9)} }), "")
	expect(t, over(func(r float64) usage { return usage{resident: 100 + 100*max(0, r-37), heap: 10} }), "")
	expect(t, over(func(r float64) usage { return usage{resident: 100 + r, heap: 10} }), "Resident memory grew")
	expect(t, over(func(r float64) usage { return usage{resident: 100, heap: 10 + r/5} }), "heap target grew")
}
