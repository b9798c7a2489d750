package store_test

import (
	"errors"
	"os"
	"reflect"
	"testing"

	"git-arbor/pkg/internal/store"
)

type entry struct{ N int }

func TestLogKeepsTheNewestAndSurvivesATornLine(t *testing.T) {
	s, _ := open(t)
	if err := s.WriteBytes(store.LogFile, []byte("{\"N\":1}\n{\"N\":")); err != nil {
		t.Fatal(err)
	}
	for n, want := range [][]entry{{{1}, {2}}, {{2}, {3}}, {{2}, {3}, {4}}, {{3}, {4}, {5}}} {
		if err := s.Append(t.Context(), entry{n + 2}, 3); err != nil {
			t.Fatal(err)
		}
		if got, err := store.ReadLog[entry](s); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v (%v), want %v", got, err, want)
		}
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	s, dir := open(t)
	if err := errors.Join(s.Write("a.json", 1), os.WriteFile(s.Path("format"), []byte("2\n"), 0o666)); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Open(dir); !errors.Is(err, store.ErrNewerFormat) {
		t.Errorf("got %v", err)
	}
}

func FuzzNoDamageToTheLogCostsTheNextEntry(f *testing.F) {
	f.Add([]byte("{\"N\":1}\r\n\x00\x00\n{\"N\":"), uint8(1))
	f.Fuzz(func(t *testing.T, damaged []byte, older uint8) {
		s, _ := open(t)
		capacity := int(older) + 1
		if err := errors.Join(s.WriteBytes(store.LogFile, damaged), s.Append(t.Context(), entry{7}, capacity)); err != nil {
			t.Fatal(err)
		}
		got, err := store.ReadLog[entry](s)
		if err != nil || len(got) == 0 || len(got) > capacity || got[len(got)-1].N != 7 {
			t.Errorf("got %v (%v)", got, err)
		}
	})
}
