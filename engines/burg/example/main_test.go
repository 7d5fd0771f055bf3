package main

import (
	"bytes"
	"fmt"
	"os"
	"testing"

	"github.com/bfbench/bfbench/engines/burg/gen"
)

func TestTablesAreFresh(t *testing.T) {
	want, err := gen.File("risc.gr", gen.Options{Lang: "go", Node: "*node", Internals: true, Triangle: true})
	if got, _ := os.ReadFile("tables.go"); err != nil || !bytes.Equal(got, want) {
		t.Errorf("tables.go is stale; run go generate (error: %v)", err)
	}
}

func Example() {
	fmt.Println(compile("*(p+8) = a*2 + *(q+4) + 1"))
	fmt.Println(compile("*p = a + (b - c)"))
	// Output:
	// li    t1, 2
	// load  t2, [q+4]
	// madd  t3, a, t1, t2
	// addi  t4, t3, 1
	// store [p+8], t4
	//  <nil>
	//  the machine has only names, numbers, + and *
}
