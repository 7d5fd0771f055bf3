package corpus

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bfbench/bfbench/engines"
)

func TestEmbeddedMatchesFolder(t *testing.T) {
	t.Chdir("..")
	base := engines.Dialect{Memory: 1 << 24}
	want, err := Load(base, filepath.Clean("corpus"))
	if err != nil {
		t.Fatal(err)
	}
	for i := range want {
		want[i].Embedded = true
	}
	got, err := Embedded(base)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
